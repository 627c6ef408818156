import crypto, { randomBytes } from "node:crypto";
import { uptime } from "node:os";
import { hrtime } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { atEnd, check, eventually, everyNode, everyNodeStep, fuzz, invariant, rings, spec } from "ringleader";
import { afterAll, describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { lcrFile, specFile } from "../support/files.ts";
import { checked, inEvents, inRounds, saying, verdicts } from "../support/specs.ts";
import { tick } from "../support/ticker.ts";

describe("chance and time are errors that name the cause", () => {
  test.each([
    ["Math.random", () => Math.random()],
    ["Date.now", () => Date.now()],
    ["Date", () => new Date().getDay()],
    ["performance.now", () => performance.now()],
    ["process.hrtime", () => process.hrtime()],
    ["crypto.randomUUID", () => crypto.randomUUID()],
    ["crypto.randomBytes", () => randomBytes(1)],
    ["crypto.randomInt", () => crypto.randomInt(2)],
    ["os.uptime", () => uptime()],
    ["process.hrtime.bigint", () => hrtime.bigint()],
    ["timers/promises.setTimeout", () => sleep(1)],
    ["setTimeout", () => setTimeout(() => {})],
  ])("%s, even where its result is dropped or its error caught", async (cause, read) => {
    const automaton = inRounds({
      trans() {
        try {
          read();
        } catch {}
      },
    });
    expect(await checked(automaton)).toMatchObject(saying("error", `impure: ${cause}\\(\\)`));
  });

  test("under another name that it got before the check", async () => {
    const { random } = Math;
    expect(await checked(inRounds({ start: () => random() < 2 }))).toMatchObject(
      saying("error", /"random" is Math\.random/),
    );
  });

  test("in a property too", async () => {
    const { properties } = await checked(inRounds(), [invariant("lucky", () => Math.random() < 2)]);
    expect(properties).toMatchObject([saying("error", /Math\.random/)]);
  });

  test("but a fixed date is not, and the originals are put back", async () => {
    const originals = [Math.random, Date, Date.now, setTimeout, structuredClone];
    expect((await checked(inRounds({ start: () => new Date(0).getTime() }))).verdict).toBe("holds");
    expect([Math.random, Date, Date.now, setTimeout, structuredClone]).toEqual(originals);
  });
});

/** Checks LCR with `statement` at the start of trans, from a file. */
function lcrWith(declarations, statement, files = {}) {
  const automaton = `${declarations}\n${lcrFile(`const { uid } = node; ${statement}`)}`;
  return check("lcr", { automaton: `${folderWith({ ...files, "a.ts": automaton })}/a.ts`, maxNodes: 3 });
}

describe("hidden state is an error that names it", () => {
  // Other test files run in the same realm.
  afterAll(() => {
    delete Math.lastUid;
    for (const name of Object.keys(globalThis))
      if (/^(shared|aliased|seen\d+)$/.test(name)) delete globalThis[name];
  });

  test.each([
    ["a counter", "let shared = 0;", "state.id = shared++;"],
    ["a flag written once", "let shared = false;", "if (seen === uid) shared = true;"],
    ["a counter that matters late", "let shared = 0;", 'if (++shared > 1e6) state.status = "leader";'],
    ["a flag that flips back", "let shared = false;", "shared = !shared;"],
    [
      "a field",
      "const shared = { deep: { best: 0 } };",
      "shared.deep.best = Math.max(shared.deep.best, uid);",
    ],
    [
      "a function that is swapped",
      "let shared = () => 0; const later = () => 1;",
      "if (seen === uid) [shared] = [later];",
    ],
    ["a Set", "const shared = new Set();", "shared.add(uid);"],
    ["a typed array", "const shared = new Int32Array(1);", "shared[0]++;"],
    ["a helper's variable", "let shared = 0; function tick() { shared++; }", "tick();"],
    ["a closure's variable", "const tick = ((shared) => () => shared++)(0);", "tick();"],
    ["a static field", "class shared { static count = 0; }", "shared.count++;"],
    [
      "a variable behind a method",
      "let shared = 0; class Log { tick() { shared++; } } const log = new Log();",
      "log.tick();",
    ],
    [
      "a variable behind a getter",
      "let shared = 0; const ids = { get next() { return shared++; } };",
      "if (ids.next > 1e6) return;",
    ],
    [
      "a private counter that matters late",
      "class Ids { #n = 0; late() { return ++this.#n > 1e6; } } const shared = new Ids();",
      "if (shared.late()) return;",
    ],
    ["a WeakMap", "const shared = new WeakMap(), key = {};", "shared.set(key, (shared.get(key) ?? 0) + 1);"],
    ["a global", "", "globalThis.shared = (globalThis.shared ?? 0) + 1;"],
    ["a generator", "const shared = (function* () { for (;;) yield 1; })();", "shared.next();"],
    ["an iterator", "const shared = [1, 2].values();", "for (const _ of shared);"],
    [
      "a DataView",
      "const shared = new DataView(new ArrayBuffer(4));",
      "shared.setInt32(0, shared.getInt32(0) + 1);",
    ],
    ["a WeakRef", "const box = { n: 0 }; export const shared = new WeakRef(box);", "shared.deref().n++;"],
    ["a proxy's target", "const shared = new Proxy({ n: 0 }, {});", "shared.n++;"],
    [
      "a proxy's trap",
      "let shared = 0; const ids = new Proxy({}, { get: () => shared++ });",
      "if (ids.next > 1e9) return;",
    ],
    [
      "a detached arrow",
      "class C { n = 0; up = () => this.n++; } const { up: shared } = new C();",
      "shared();",
    ],
    ["a bound function", "const shared = Array.prototype.push.bind([]);", "shared(1);"],
    ["a Date", "const shared = new Date(0);", "shared.setTime(uid);"],
    ["a global by another name", "const shared = globalThis;", "shared.aliased = uid;"],
    ["a variable of another file", 'import { tick } from "./b.ts";', "tick();"],
  ])("%s", async (_, declarations, statement) => {
    const result = await lcrWith(declarations, statement, {
      "b.ts": "let shared = 0; export const tick = () => shared++;",
    });
    expect(result).toMatchObject(saying("error", /a\.ts:\d+.*impure.*shared|b\.ts:\d+.*impure.*shared/));
  });

  test.each([
    ["globalThis", 'globalThis["seen" + uid] = true;'],
    ["Math", "Math.lastUid = uid;"],
  ])("a new field of %s", async (name, statement) => {
    expect(await lcrWith("", statement)).toMatchObject(saying("error", `impure: .*"${name}"`));
  });

  test("a variable of another file that the test runner has loaded", async () => {
    expect(await checked(inRounds({ start: () => tick() < 1e6 }))).toMatchObject(saying("error", /"ticks"/));
  });

  test("a field of the handlers' own object", async () => {
    expect(await lcrWith("", "this.elected = true;")).toMatchObject(
      saying("error", /impure: a field of "this"/),
    );
  });

  test("a private field, by the different answers that it gives", async () => {
    const ids = "class Ids { #count = 0; next() { return this.#count++; } } const ids = new Ids();";
    expect(await lcrWith(ids, "state.id ??= ids.next();")).toMatchObject(saying("error", /impure/));
  });

  test("also where it causes a violation, which would mislead", async () => {
    const result = await lcrWith("let elected = false;", "if (elected) return; elected = seen === uid;");
    expect(result).toMatchObject(saying("error", /"elected"/));
  });

  test("also in a spec built in code", async () => {
    let calls = 0;
    expect(
      await checked(
        inRounds({
          trans() {
            if (++calls > 1e6) throw new Error("late");
          },
        }),
      ),
    ).toMatchObject(saying("error", /"calls"/));
  });
});

test.each([
  [
    "drops the copy",
    "",
    { verdict: "error", message: expect.stringMatching(/assigns to its parameter "s"/) },
  ],
  ["returns the copy", "return s;", { verdict: "holds" }],
])("a helper that copies its parameter and %s", async (_, ending, result) => {
  const helper = `function elect(s) { s = { ...s, status: "leader" }; ${ending} }`;
  expect(await lcrWith(helper, "elect(state);")).toMatchObject(result);
});

describe("what is only read is no hidden state", () => {
  test.each([
    ["constants", "let limit = 3; const table = new Map([[1, [2]]]);", "if (table.size > limit) return;"],
    ["an alias of Math", "const math = Math;", "math.max(1, 2);"],
    [
      "a constant instance",
      "class Rule { at = new Date(0); ok() {} } const rule = new Rule();",
      "rule.ok();",
    ],
    ["a built-in global", "", "globalThis.structuredClone(1);"],
    ["a constant copied into the state", "const EMPTY = { items: [] };", "state.box ??= EMPTY;"],
    [
      "a local of the same name",
      "let count = 0; export const unused = () => count++;",
      "let count = 0; count++;",
    ],
    [
      "ts-pattern",
      'import { match, P } from "ts-pattern";',
      "match(seen).with(P.number, () => 1).otherwise(() => 0);",
    ],
    ["immer", 'import { produce } from "immer";', "produce({ a: 1 }, (draft) => { draft.a++; });"],
    ["a global regular expression", "const DIGITS = /\\d/g;", "String(uid).match(DIGITS);"],
    ["a class used within a call", "class Box { #n = 0; up() { return ++this.#n; } }", "new Box().up();"],
  ])("%s", async (_, declarations, statement) => {
    expect(await lcrWith(declarations, statement)).toMatchObject({ verdict: "holds" });
  });
});

describe("a predicate", () => {
  function judging(declarations, answer) {
    const properties = `[r.everyNode("mine", ({ uid, output, network }) => ${answer})]`;
    const text = specFile(`automaton: lcr, scope: r.rings({ maxNodes: 3 }), properties: ${properties}`);
    const files = { "lcr.ts": lcrFile(), "spec.ts": `${text}\nimport lcr from "./lcr.ts";\n${declarations}` };
    return check(`${folderWith(files)}/spec.ts`);
  }

  test.each([
    ["counts", "let shared = 0;", "++shared < 1e6"],
    [
      "counts beside a table",
      "const shared = { table: Array(60).fill(0), calls: { n: 0 } };",
      "++shared.calls.n > 0",
    ],
    ["remembers a state", "let shared;", "((shared = output), true)"],
    [
      "collects through a helper",
      "const shared = new Set(); const note = (x) => shared.add(x);",
      "!!note(uid)",
    ],
    ["swaps a function", "let shared = () => { shared = () => true; return true; };", "shared()"],
  ])("that %s is an error", async (_, declarations, answer) => {
    expect(await judging(declarations, answer)).toMatchObject(
      saying("error", /spec\.ts:\d+.*impure: the variable "shared"/),
    );
  });

  test.each(["Map", "WeakMap"])("may keep a cache in a %s", async (kind) => {
    const helper = `const known = new ${kind}();
      const top = (network) => known.get(network) ?? known.set(network, Math.max(...network.uids)).get(network);`;
    expect(await judging(helper, "uid <= top(network)")).toMatchObject({ verdict: "holds" });
  });

  test("may key a cache by its view, or by a part of it", async () => {
    const cached =
      (compute, cache = new WeakMap()) =>
      (key) => {
        if (!cache.has(key)) cache.set(key, compute(key));
        return cache.get(key);
      };
    const asleep = cached((node) => !node.output);
    const noneAwake = cached((outputs) => outputs.sort().pop() === false);
    const size = cached((network) => network.n, new Map());
    const unchanged = cached((view) => view.output);
    const properties = [
      everyNode("node", (node) => asleep(node)),
      invariant("outputs", ({ outputs }) => noneAwake(outputs)),
      everyNodeStep("step", (before, after) => unchanged(before) === unchanged(after)),
      atEnd("network", ({ network, outputs }) => size(network) === outputs.length),
    ];
    const automaton = inEvents({ start: () => false, wake: () => true });
    expect(verdicts(await checked(automaton, properties, {}, { keepGoing: true }))).toEqual([
      ...Array(3).fill("violated"),
      "holds",
    ]);
  });

  test.each([
    [
      "counts to a limit that is far off",
      (past, { uid }) => past.set(uid, (past.get(uid) ?? 0) + 1).get(uid) < 1e6,
    ],
    ["collects", (past, { uid, state }) => (past.get(uid) ?? past.set(uid, []).get(uid)).push(state) < 1e6],
    [
      "remembers the last state",
      (past, { uid, state }) => {
        const last = past.get(uid) ?? 0;
        past.set(uid, state);
        return state >= last;
      },
    ],
  ])("that %s in a Map is an error", async (_, judge) => {
    const history = new Map();
    const flipping = inRounds({ start: () => 0, trans: (bit) => 1 - bit });
    const { properties } = await checked(flipping, [everyNode("mine", (node) => judge(history, node))]);
    expect(properties).toMatchObject([saying("error", /impure: what is kept in "history"/)]);
  });

  test.each([
    [check, everyNode],
    [fuzz, eventually],
  ])("is watched in a spec built in code (%#)", async (decide, form) => {
    let calls = 0;
    const properties = [form("counts", () => ++calls < 1e6)];
    const counting = spec({ name: "test", automaton: inRounds(), scope: rings({ maxNodes: 2 }), properties });
    expect(await decide(counting, { nodes: 2 })).toMatchObject(saying("error", /"calls"/));
  });
});
