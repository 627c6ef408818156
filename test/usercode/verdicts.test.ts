import { readFileSync } from "node:fs";
import * as r from "ringleader";
import { describe, expect, test, vi } from "vitest";
import { gradeAll, smaller } from "../apps/course/support.ts";
import { folderWith, ROOT } from "../support/cli.ts";
import { lcrFile, specFile } from "../support/files.ts";
import { checked, inEvents, inRounds, verdicts } from "../support/specs.ts";

const caseFile = (name) => `${ROOT}test/usercode/cases/${name}.ts`;
const IDENTITY = /identity of an object.*equal\(a, b\)/;

test.each([
  ["keys-by-alias", "violated", ""],
  ["stringify-digest", "violated", ""],
  ["stringify-history", "violated", ""],
  ["identity-predicate", "error", IDENTITY],
  ["ignored-timers-key", "error", /no handler \\"timers\\"/],
])("%s is %s", async (name, verdict, cause) => {
  for (const reduction of [true, false]) {
    const result = await r.check(caseFile(name), { reduction });
    expect([result.verdict, JSON.stringify(result)]).toEqual([verdict, expect.stringMatching(cause)]);
  }
});

test("a property beside it changes nothing", async () => {
  vi.stubEnv("BESIDE", "1");
  expect(verdicts(await r.check(caseFile("stringify-history"), { keepGoing: true }))).toEqual([
    "violated",
    "holds",
  ]);
  vi.unstubAllEnvs();
});

test("grading reads the compiled code, so a cast hides nothing", async () => {
  const text = readFileSync(caseFile("lcr-cast-values"), "utf8");
  const grades = await gradeAll(await smaller("lcr", 3), [
    text,
    text.replace("[seen, hops]", "[hops, seen]"),
  ]);
  expect(grades.map(({ status }) => status)).toEqual(["passed", "failed"]);
});

/** Each is the fields of a spec, which is checked as a file that we compile, and as an object that we do not. */
describe.each([
  ["compiled", (top, fields) => r.check(`${folderWith({ "s.ts": `${top}\n${specFile(fields)}` })}/s.ts`)],
  [
    "in code",
    (top, fields) => r.check(new Function("r", `${top}; return r.spec({ name: "mine", ${fields} });`)(r)),
  ],
])("identity, %s", (_, checkFields) => {
  const node = (handlers) =>
    `scope: r.cluster(2), automaton: r.asynchronous({ wake() {}, receive() {}, output: (s) => s, ${handlers} })`;
  const counting = (start, last, more = "[]") =>
    `automaton: r.machine({ start: () => [${start}], next: (s) => s.t < 400 ? [["tick", { ...s, t: s.t + 1 }]] : s.t === 400 ? [["last", { ...s, t: 401, ...${last} }]] : ${more} })`;
  const top = "const DONE = { kind: 'done' }; const PING = { kind: 'ping' }; const A = {}, B = {};";

  test.each([
    [
      "a constant in a predicate, after 400 steps",
      `${counting("{ t: 0 }", "{ last: DONE }")}, properties: [r.invariant("p", ({ state }) => state.last !== DONE)]`,
    ],
    [
      "a constant in next, after 400 steps",
      `${counting("{ t: 0 }", "{ last: DONE }", 's.last === DONE ? [["bad", { t: 402 }]] : []')}, properties: []`,
    ],
    [
      "an edit that depends on it, after 700 steps",
      `scope: r.rings({ maxNodes: 1 }), properties: [], automaton: r.synchronous({ start: () => ({ t: 0, all: [] }), msgs: () => null, output: () => 0,
        trans(s) { if (s.t < 700) s.t++; else if (!s.job) s.all.push((s.job = { id: 1 })); else s.all = s.all.filter((job) => job !== s.job); } })`,
    ],
    [
      "an alias in a predicate",
      `${node("start: () => ({ q: [], done: [] }), wake(s) { s.done.push((s.q[0] = { id: 1 })); }")},
        properties: [r.everyNode("p", ({ state }) => !state.q.some((job) => state.done.includes(job)))]`,
    ],
    [
      "a guard that was learned while the objects differed",
      `properties: [], automaton: r.machine({ start: () => [{ a: { n: 0 }, b: { n: 1 } }],
        actions: { alias: { run(s) { s.b = s.a; } }, see: { when: (s) => s.a === s.b, run() {} } } })`,
    ],
    [
      "an alias among three equal objects of a machine",
      `${counting("{ t: 0, q: [{}, {}] }", "{ cur: s.q[1] }", 's.q.indexOf(s.cur) > 0 ? [["bad", { ...s, q: [] }]] : []')}, properties: []`,
    ],
    [
      "an edit of a machine's clone through an alias",
      `${counting("{ t: 0, q: [{}] }", "{ cur: s.q[0] }", '[["edit", ((c) => ((c.cur.x = 1), c))(structuredClone(s))]]')}, properties: []`,
    ],
    [
      "an input that is a constant",
      `${node("start: ({ input }) => [PING, DONE].indexOf(input)")}, knows: ["input"], inputs: [PING, DONE], properties: []`,
    ],
    [
      "an input that is a constant, in a predicate",
      `${node("start: () => 0")}, knows: ["input"], inputs: [PING, DONE], properties: [r.everyNode("p", ({ network }) => network.inputs[0] !== DONE)]`,
    ],
    [
      "a constant behind its equal",
      `${node("start: () => ({ q: [{}, A] }), output: (s) => s.q.indexOf(A) > 0")}, properties: []`,
    ],
    [
      "a constant that would otherwise be edited",
      `${node("start: () => ({ job: A }), wake(s) { if (s.job === A) s.job = null; else s.job.tries = 1; }")}, properties: []`,
    ],
    [
      "a constant message",
      `${node("start: () => 0, wake: (_, { broadcast }) => broadcast(PING), receive: (_, m) => Number(m === PING)")}, properties: []`,
    ],
    [
      "a part before and after a step",
      `${node("start: () => ({ log: [], n: 0 }), wake(s) { s.n++; }")}, properties: [r.everyNodeStep("p", (a, b) => a.state.log !== b.state.log)]`,
    ],
    [
      "a part of the state in the output",
      `${node("start: () => ({ jobs: [{ id: 1 }] }), output: (s) => s.jobs[0]")}, properties: [r.everyNode("p", ({ state, output }) => !state.jobs.includes(output))]`,
    ],
    [
      "a history",
      `${node("start: () => ({ log: [], n: 0 }), wake(s) { s.n++; }")}, properties: [r.invariant("p", ({ history }) => !history)],
        history: { start: false, record: (seen, a, b) => seen || a.state.log === b.state.log }`,
    ],
    [
      "the second of two equal constants",
      `${node("start: () => 0, wake: (_, { broadcast }) => broadcast(B), receive: (_, m) => (m === B ? 1 : [A].length - 1)")}, properties: []`,
    ],
    [
      "a field of this",
      `${node("NONE: {}, start() { return { at: this.NONE }; }, output(s) { return s.at === this.NONE; }")}, properties: []`,
    ],
    [
      "an input",
      `${node("start: ({ input }) => ({ mine: input }), output: (s, { input }) => s.mine === input")}, knows: ["input"], inputs: [{ v: 1 }], properties: []`,
    ],
  ])("%s is an error", async (_, fields) => {
    const result = await checkFields(top, fields);
    expect([result.verdict, JSON.stringify(result)]).toEqual(["error", expect.stringMatching(IDENTITY)]);
  });

  const aliased = (receive) =>
    node(`start: () => ({ q: [{ n: 0 }, { n: 0 }, { n: 0 }], cur: null, seen: false }), receive(s, m) { ${receive} },
      wake(s, { send }) { s.cur = s.q[1]; send(0, s); }`);

  test.each([
    ["among equal objects", "s.seen = s.q.indexOf(s.cur) > 0;"],
    ["in a message", "s.seen = m.q.indexOf(m.cur) === 1;"],
    ["when it is edited and compared", "s.cur.n++; s.seen = s.q.includes(s.cur);"],
    ["when its equals are edited", "for (const job of s.q) { job.n++; s.seen ||= job === s.cur; }"],
    ["in a draft", "delete s.q[1].n; s.seen = s.q[1] === s.cur; // immer\n"],
  ])("comparing an alias from an earlier step is an error, %s", async (_, receive) => {
    const result = await checkFields("", `${aliased(receive)}, properties: []`);
    expect([result.verdict, JSON.stringify(result)]).toEqual(["error", expect.stringMatching(IDENTITY)]);
  });

  test.each([
    ["a list", "[]", "s.all[0].push(1);", "state.all[1].length === 0"],
    ["a set", "new Set()", "s.all[0].add(1);", "state.all[1].size === 0"],
    ["a part", "{ of: { n: 0 } }", "s.all[0].of.n++;", "state.all[1].of.n === 0"],
    ["a clone", "[]", "s = structuredClone(s); s.all[0].push(1); return s;", "state.all[1].length === 0"],
    ["an edit that is undone", "[]", "s.all[0].push(1); s.n = s.all[1].length; s.all[0].pop();", "!state.n"],
    ["one poured into the other", "[1]", "for (const x of s.all[0]) s.all[1].push(x);", "!state.all[0][1]"],
  ])("aliases from an earlier step are edited apart: %s", async (_, item, edit, isApart) => {
    // Without instrumenting, the comparison of two numbers could be one of objects.
    const handlers = `start: () => ({ all: Array(2).fill(${item}) }), wake(s, { uid, inDegree }) { if (uid === inDegree) return; ${edit} }`;
    const fields = `${node(handlers)}, properties: [r.everyNode("p", ({ state }) => ${isApart})]`;
    expect((await checkFields("", fields)).verdict).toBe("holds");
  });

  test("a start state that is a constant may be edited, and is left as it was", async () => {
    const handlers = "start: () => FIRST, wake(s) { s.q.push({}); s.isFound = s.q.includes(s.q[0]); }";
    const fields = `${node(handlers)}, properties: [r.everyNodeAtEnd("p", ({ state }) => state.q.length === 1 && state.r.length === 0)]`;
    expect((await checkFields("const FIRST = { q: [], r: [] };", fields)).verdict).toBe("holds");
  });

  test.each([
    [
      "equal items of a list",
      "holds",
      `automaton: r.machine({ start: () => [[{ on: 0 }, { on: 0 }]], next: (s) => s.filter((p) => !p.on).map((p) => ["on", s.map((q) => (q === p ? { on: 1 } : q))]) }),
        properties: [r.reachable("one", ({ state }) => state[0].on !== state[1].on)]`,
    ],
    [
      "equal items that come late",
      "holds",
      `${counting("{ t: 0 }", "{ soup: [{ m: 1 }, { m: 1 }] }", 's.soup.map((m) => ["take", { ...s, soup: s.soup.filter((x) => x !== m) }])')},
        properties: [r.reachable("one left", ({ state }) => state.soup?.length === 1)]`,
    ],
    [
      "equal items beside a constant",
      "holds",
      `${node("UNKNOWN: { at: 0 }, output() { return this.UNKNOWN; }, start: () => ({ q: [{ m: 1 }, { m: 1 }] }), wake(s) { s.q = s.q.filter((x) => x !== s.q[0]); }")},
        properties: [r.everyNode("p", ({ state }) => state.q.length > 0)]`,
    ],
    [
      "equal outputs of two nodes",
      "violated",
      `${node("start: () => ({ leads: true })")}, properties: [r.invariant("p", ({ outputs }) => outputs.every((a) => outputs.every((b) => a === b || !(a.leads && b.leads))))]`,
    ],
    [
      "equal messages in two channels",
      "violated",
      `${node("start: () => 0, wake: (_, { broadcast }) => broadcast({ token: 1 })")}, properties: [r.invariant("p", ({ channels }) => new Set(channels.flatMap((c) => c.messages)).size < 2)]`,
    ],
  ])("%s are two objects, as in JavaScript", async (_, verdict, fields) => {
    expect((await checkFields("", fields)).verdict).toBe(verdict);
  });
});

test.each([
  [{ a: 1, b: [{ c: 1, d: 2 }] }, { b: [{ d: 2, c: 1 }], a: 1 }, true],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }]), true],
  [
    new Map([
      [1, "a"],
      [2, "b"],
    ]),
    new Map([
      [2, "b"],
      [1, "a"],
    ]),
    true,
  ],
  [Number.NaN, Number.NaN, true],
  [[1, 2], [2, 1], false],
  [{ a: undefined }, { b: undefined }, false],
  [{ a: undefined }, {}, false],
  [[], {}, false],
  [new Set(), new Map(), false],
  [{}, new Set(), false],
  [new Set([{}, {}]), new Set([{}, []]), false],
  [null, {}, false],
])("equal(%o, %o) is %s", (a, b, expected) => {
  expect([r.equal(a, b), r.equal(b, a)]).toEqual([expected, expected]);
});

test("equal takes drafts, and refuses what is not data", async () => {
  const automaton = inRounds({
    start: () => ({ seen: new Map([[1, { a: 1 }]]), same: false }),
    trans(s) {
      s.same = r.equal(s.seen, new Map([[1, { a: 1 }]]));
    },
  });
  expect((await checked(automaton, [r.everyNodeAtEnd("same", ({ state }) => state.same)])).verdict).toBe(
    "holds",
  );
  expect(() => r.equal(new Date(0), new Date(1))).toThrow(/not data/);
});

test.each([
  [0, "if (after.awake) h++;"],
  [[], "h = h.concat(1);"],
  [{}, "h = { ...h, at: 1 };"],
])("a history that starts at %j and is rebound is an error", async (start, body) => {
  const history = { start, record: new Function("h", "before", "after", body) };
  expect((await checked(inEvents(), undefined, { history })).message).toMatch(/assigns to its parameter "h"/);
});

test("a member that no node has is an error", async () => {
  expect((await checked(inEvents({ start: (node) => node.id }))).message).toMatch(
    /node\.id is read, but a node has only uid/,
  );
});

test("an input keeps the order of its keys", async () => {
  const automaton = inEvents({ start: ({ input }) => Object.keys(input)[0] });
  const first = r.everyNode("z", ({ state }) => state === "z");
  expect((await checked(automaton, [first], { knows: ["input"], inputs: [{ z: 1, a: 1 }] })).verdict).toBe(
    "holds",
  );
});

describe("under check and grade alike", async () => {
  const beside = (member, statement = "", top = "") =>
    `${top}\n${lcrFile(statement).replace("msgs:", `${member}, msgs:`)}`;
  const rows = [
    [
      "a table on another object excuses no handler",
      beside("timeout() {}", "table[state.status]();", "const table = { unknown() {}, leader() {} };"),
      /no handler "timeout"/,
    ],
    [
      "nor does a field of its name",
      beside("timers: { tick() {} }", "state.timers = 1;"),
      /no handler "timers"/,
    ],
    ["nor does calling itself", beside("tick() { this.tick(); }"), /no handler "tick"/],
    [
      "nor does a use of its function",
      beside("onWake: init", "init();", "const init = () => {};"),
      /no handler "onWake"/,
    ],
    [
      "a constant in a closure has an identity too",
      `const isIdle = ((IDLE) => (s) => s.at === (s.at ??= IDLE, IDLE))({});\n${lcrFile("state.isIdle = isIdle(state);")}`,
      IDENTITY,
    ],
    [
      "so has one in a class",
      `class At { static A = {}; static B = {}; }\n${lcrFile("state.isA = state.at === At.A; state.isB = state.at === At.B; state.at = At.B;")}`,
      IDENTITY,
    ],
    ["a table on this is used", beside("on: { unknown() {}, leader() {} }", "this.on[state.status]();")],
    ["so is a helper taken from this", beside("help() {}", "const { help } = this; help();")],
    ["or from an alias of this", beside("help() {}", "const self = this; self.help();")],
    ["or called by its own name", beside("help", "help();", "const help = () => {};")],
    [
      "a new state that one branch drops",
      lcrFile("if (!seen) return state; if (seen > 0) { state = { ...state }; return; } return state;"),
      /assigns to its parameter/,
    ],
    [
      "one that is returned",
      lcrFile('if (seen === node.uid) { state = { send: null, status: "leader" }; return state; }'),
    ],
    [
      "one that a helper drops",
      `function elect(s) { s = { status: "leader" }; }\n${lcrFile("elect(state);")}`,
      /assigns to its parameter "s"/,
    ],
  ];
  const withAlias = (later) =>
    lcrFile(`if (!state.q) { state.q = [{}, {}, {}]; state.cur = state.q[1]; state.sets = Array(2).fill(new Set()); }
      else if (!state.done) { state.done = true; ${later} }`);
  rows.push(
    ["an alias among its equals", withAlias("state.x = state.q.indexOf(state.cur) > 0;"), IDENTITY],
    [
      "one that is edited too",
      withAlias("state.cur.n = 1; state.x = state.q.includes(state.cur);"),
      IDENTITY,
    ],
    [
      "one that is edited beside a comparison of others",
      withAlias(
        'state.sets[0].add(1); if (state.sets[1].size || state.q === state.sets) throw new Error("no");',
      ),
    ],
  );
  const grades = await gradeAll(
    await smaller("lcr", 2),
    rows.map(([, text]) => text),
  );

  test.each(rows.map(([name, text, cause], i) => [name, text, cause, grades[i]]))(
    "%s",
    async (_, text, cause, grade) => {
      const result = await r.check("lcr", { automaton: `${folderWith({ "a.ts": text })}/a.ts`, maxNodes: 2 });
      expect([result.verdict, grade.status]).toEqual(cause ? ["error", "invalid"] : ["holds", "passed"]);
      if (cause) for (const { message } of [result, grade]) expect(message).toMatch(cause);
    },
  );
});

describe("hidden state that no look would find is refused", () => {
  class Ids {
    #next = 0;
    isLate() {
      return ++this.#next > 1e9;
    }
  }
  const ids = new Ids();
  const table = Array.from({ length: 200_000 }, () => 0);

  test.each([
    ["in a private field of code that we did not compile", () => ids.isLate(), /private field/],
    ["at the far end of a large table", () => ++table[199_999] > 1e9, /"table"/],
    ["behind eval", new Function("return eval('0')"), /eval/],
  ])("%s", async (_, start, cause) => {
    expect((await checked(inEvents({ start }))).message).toMatch(cause);
  });
});
