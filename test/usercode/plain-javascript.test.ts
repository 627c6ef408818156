import fc from "fast-check";
import { Immer } from "immer";
import {
  atEnd,
  check,
  equal,
  everyNodeAtEnd,
  inductive,
  machine,
  maxRounds,
  reachable,
  rings,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { show } from "../../src/model/value/show.ts";
import { itfText } from "../../src/report/itf.ts";
import { gradeAll, smaller } from "../apps/course/support.ts";
import { folderWith, ROOT } from "../support/cli.ts";
import { lcrFile } from "../support/files.ts";
import { sized } from "../support/size.ts";
import { anything, checked, inEvents, inRounds, saying, verdicts } from "../support/specs.ts";

const alone = { scope: rings({ maxNodes: 1 }) };

test.each([
  ["cloned-set", "violated", ""],
  ["key-order", "violated", ""],
  ["cache-by-view", "violated", ""],
  ["history-in-a-map", "error", /impure: what is kept in \\"got\\"/],
  ["node-crypto", "error", /impure: crypto\.randomInt\(\) is random/],
  ["rebinds-state", "error", /in receive at node 1: it assigns to its parameter \\"s\\"/],
  ["unknown-handler", "error", /has no handler \\"timeout\\"/],
])("%s is %s", async (name, verdict, cause) => {
  const result = await check(`${ROOT}/test/usercode/cases/${name}.ts`);
  expect(result.verdict).toBe(verdict);
  expect(JSON.stringify(result)).toMatch(cause);
});

test("random edits, one a round, come to what immer's produce gives", async () => {
  const edits = [
    (s, k) => void s.list.push(k),
    (s, k) => void Object.assign(s.list, { [k * 700]: { k } }),
    (s, k) => void Object.assign(s.list, { length: k }),
    (s, k) => void Object.assign(s.names, { [`n${k}`]: k }),
    (s, k) => void delete s.names[`n${k}`],
    (s, k) => void s.set.add(k),
    (s, k) => void s.set.delete(k),
    (s, k) => void s.map.set(k, s.names),
    (s, k) => void s.queues[k % 2].push(k),
    (s) => void Object.assign(s, { names: { ...s.map.get(1), ...s.names } }),
    (s) => void s.queues.reverse(),
  ];
  const start = () => ({
    at: 0,
    list: [],
    names: {},
    set: new Set(),
    map: new Map(),
    queues: Array(2).fill([]),
  });
  const seen = ({ list, names, set, map, queues }) =>
    JSON.stringify([list.length, Object.entries(list), names, [...set], [...map], queues]);
  const { produce } = new Immer({ autoFreeze: false });
  const scripts = fc.array(fc.tuple(fc.nat(edits.length - 1), fc.nat(3)), { minLength: 8, maxLength: 16 });
  const agrees = fc.asyncProperty(scripts, async (script) => {
    const trans = (s) => {
      if (s.at === script.length) return;
      const [edit, k] = script[s.at++];
      edits[edit](s, k);
    };
    const expected = seen(script.reduce((state) => produce(state, trans), start()));
    const same = everyNodeAtEnd("same", ({ output }) => output === expected);
    expect((await checked(inRounds({ start, trans, output: seen }), [same], alone)).verdict).toBe("holds");
  });
  await fc.assert(agrees, { seed: 1, numRuns: sized(5, 25) });
});

describe("under check and grade alike", async () => {
  /** LCR that runs `first` in its first round, and throws in a later one unless `later` is true. */
  const probing = (first, later) =>
    lcrFile(
      `if (!state.begun) { state.begun = true; ${first} } else if (!(${later})) throw new Error("no");`,
    );
  const withMember = (member, statement) => lcrFile(statement).replace("msgs:", `${member}, msgs:`);
  const right = [
    ["holes are skipped", probing("state.a = []; state.a[3] = 1;", "state.a.every((x) => x === 1)")],
    [
      "an array billions long is edited at once",
      probing("state.a = []; state.a[4e9] = 1;", "(state.a[5] = 1) && state.a.length === 4e9 + 1"),
    ],
    ["keys keep their order", probing("state.a = { z: 1, b: 1 };", 'Object.keys(state.a)[0] === "z"')],
    ["so does their JSON", probing("state.a = { z: 1, b: 1 };", 'JSON.stringify(state.a)[2] === "z"')],
    [
      "a clone has the sets and maps of a draft",
      probing(
        "state.a = new Set([1]); state.b = new Map([[1, 2]]);",
        "structuredClone([state.a])[0].has(1) && structuredClone({ b: state.b }).b.get(1) === 2",
      ),
    ],
    ["a date can be cloned", probing("", "structuredClone([state, new Date(5)])[1].getTime() === 5")],
    ["a helper on this", withMember("limit: 3, twice(x) { return 2 * x; }", "this.twice(this.limit);")],
    ["a helper chosen by name", withMember("unknown() {}, leader() {}", "this[state.status]();")],
    ["a helper that returns the draft", `const edit = (s) => s;\n${lcrFile("state = edit(state);")}`],
  ];
  const wrong = [
    ["a new state that is dropped", lcrFile("state = { ...state };"), /assigns to its parameter "state"/],
    [
      "one from a helper",
      `const copy = (s) => ({ ...s });\n${lcrFile("state = copy(state);")}`,
      /assigns to its parameter "state"/,
    ],
    [
      "a returned part",
      probing("state.list = [];", "true").replace("if (!s", "if (state.list) return state.list; if (!s"),
      /returns a part of the state/,
    ],
    ["an unknown handler", withMember("timeout(s) { s.timeout = 1; }"), /no handler "timeout"/],
    [
      "a misspelt handler",
      lcrFile().replace("trans(", "tarns("),
      /no handler "tarns"\. Did you mean "trans"/,
    ],
  ];
  const grades = await gradeAll(
    await smaller("lcr", 2),
    [...right, ...wrong].map(([, text]) => text),
  );
  const gradeOf = (text) => grades[[...right, ...wrong].findIndex((row) => row[1] === text)];
  const checkOf = (text) => check("lcr", { automaton: `${folderWith({ "a.ts": text })}/a.ts`, maxNodes: 2 });

  test.each(right)("%s", async (_, text) => {
    expect(await checkOf(text)).toMatchObject({ verdict: "holds" });
    expect(gradeOf(text)).toMatchObject({ score: 100 });
  });

  test.each(wrong)("%s is an error", async (_, text, cause) => {
    expect(await checkOf(text).then(({ message }) => message, String)).toMatch(cause);
    expect(gradeOf(text)).toMatchObject({ status: "invalid", message: expect.stringMatching(cause) });
  });
});

test("an array with holes is shown by its entries", async () => {
  const start = () => Object.assign([], { 1: "a", 1000000: "b" });
  expect(show(start())).toBe('[<1 empty>, "a", <999998 empty>, "b"]');
  const { properties } = await checked(inRounds({ start }), [atEnd("no", () => false)], alone);
  const [{ states }] = JSON.parse(itfText(properties[0].counterexample.story, "test")).states;
  expect(states["#map"][0][1]["#map"]).toEqual([
    [{ "#bigint": "1" }, "a"],
    [{ "#bigint": "1000000" }, "b"],
  ]);
});

describe("the order of keys", () => {
  const either = ({ choose }) => (choose([true, false]) ? { a: 1, b: 2 } : { b: 2, a: 1 });
  const rotate = (names) => {
    const [[first, value], ...rest] = Object.entries(names);
    return { ...Object.fromEntries(rest), [first]: value };
  };

  test("is seen by a predicate that lists them, in states and in outputs", async () => {
    const properties = [
      reachable("in a state", ({ states }) => Object.keys(states[0])[0] === "b"),
      reachable("in an output", ({ outputs }) => Object.keys(outputs[0])[0] === "b"),
      atEnd("but not by equal", ({ outputs, states }) =>
        [...outputs, ...states].every((each) => equal(each, { a: 1, b: 2 })),
      ),
    ];
    expect(verdicts(await checked(inEvents({ start: either }), properties))).toEqual(Array(3).fill("holds"));
  });

  test("is kept in messages and in a machine's states", async () => {
    const sender = inEvents({
      wake: (_, { send }) => send(0, { z: 1, a: 1 }),
      receive: (_, message) => ({ first: Object.keys(message)[0] }),
    });
    const first = everyNodeAtEnd("z", ({ state }) => state.first === "z");
    expect((await checked(sender, [first])).verdict).toBe("holds");
    const turning = machine({ start: () => [{ z: 1, a: 1, m: 1 }], next: (s) => [["turn", rotate(s)]] });
    expect((await checked(turning)).sizes).toMatchObject([{ states: 3 }]);
  });

  test("does not keep a run going, unless a later round acts on it", async () => {
    const start = () => ({ a: 1, b: 1, c: 1 });
    const turning = inRounds({ start, trans: rotate });
    expect(verdicts(await checked(turning, [terminates(), maxRounds("none", 0)]))).toEqual([
      "holds",
      "holds",
    ]);
    const acting = inRounds({ start, trans: (s) => (Object.keys(s)[0] === "c" ? { c: 2 } : rotate(s)) });
    expect((await checked(acting, [everyNodeAtEnd("acts", ({ state }) => state.c === 2)])).verdict).toBe(
      "holds",
    );
  });

  test("may not matter to an induction", async () => {
    const claim = inductive("anything", { domain: () => ({ b: [1], a: [2] }), invariant: () => true });
    const showing = (output) =>
      checked(inRounds({ start: () => ({ b: 1, a: 2 }), msgs: () => 1, output }), [claim], alone);
    expect((await showing((s) => Math.max(...Object.values(s)))).verdict).toBe("holds");
    expect(JSON.stringify(await showing((s) => Object.values(s)[0]))).toMatch(/depends on the order/);
  });
});

describe("code that relies on an object's identity between steps is an error", () => {
  const IDLE = { kind: "idle" };
  const shared = () => {
    const best = { uid: 1 };
    return { list: [best], best, round: 0 };
  };
  const TOKENS = Array.from({ length: 30 }, () => ({}));
  const twins = () => {
    const list = [0];
    return { a: list, b: list };
  };
  const writingOften = (test) =>
    inRounds({
      start: twins,
      trans(s) {
        for (let i = 0; i < 6000; i++) s.a[0] = 0;
        s.isSame = test(s);
      },
    });

  test.each([
    [
      "includes, some rounds later",
      inRounds({
        start: shared,
        trans(s) {
          if (s.round < 3) s.round++;
        },
        output: (s) => s.round === 3 && s.list.includes(s.best),
      }),
    ],
    ["a constant", inRounds({ start: () => ({ phase: IDLE }), msgs: (s) => (s.phase === IDLE ? 1 : null) })],
    ["after many writes", writingOften((s) => s.a === s.b)],
    [
      "to guard a loop",
      inRounds({
        start: twins,
        trans(s) {
          if (s.a !== s.b && s.b.length === 1) for (const item of s.a) s.b.push(item);
        },
      }),
    ],
    [
      "one of many equal constants",
      inRounds({ start: () => ({ token: TOKENS[15] }), output: (s) => s.token === TOKENS[15] }),
    ],
    ["a member of a set", inEvents({ start: () => new Set([IDLE]), wake: (s) => void s.delete(IDLE) })],
    [
      "a machine",
      machine({ start: () => [shared()], next: (s) => (s.list[0] === s.best ? [["go", {}]] : []) }),
    ],
  ])("%s", async (_, automaton) => {
    expect(await checked(automaton, [anything])).toMatchObject(saying("error", /identity of an object/));
  });

  test("but not many writes alone", async () => {
    const automaton = writingOften((s) => s.a[0] === s.b[0]);
    expect((await checked(automaton, [anything], alone)).verdict).toBe("holds");
  });

  test("but not identity within one call", async () => {
    const output = ({ list }) => list.indexOf(list.find(({ uid }) => uid === 1));
    expect((await checked(inRounds({ start: shared, output }))).verdict).toBe("holds");
  });
});

test("URLSearchParams shows the order of keys", async () => {
  const automaton = machine({
    start: () => [
      { a: 1, b: 1 },
      { b: 1, a: 1 },
    ],
    next: (state) => (typeof state === "string" ? [] : [["write", String(new URLSearchParams(state))]]),
  });
  const inOrder = (text) => atEnd(text, ({ state }) => state === text);
  const result = await checked(automaton, ["a=1&b=1", "b=1&a=1"].map(inOrder), {}, { keepGoing: true });
  expect(verdicts(result)).toEqual(["violated", "violated"]);
});
