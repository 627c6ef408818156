import { check, eventually, everyNode, fuzz, invariant, rings, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { lcrFile, specFile } from "../support/files.ts";
import { checked, inRounds, saying } from "../support/specs.ts";

describe("chance and time are errors that name the cause", () => {
  test.each([
    ["Math.random", () => Math.random()],
    ["Date.now", () => Date.now()],
    ["Date", () => new Date().getDay()],
    ["performance.now", () => performance.now()],
    ["process.hrtime", () => process.hrtime()],
    ["crypto.randomUUID", () => crypto.randomUUID()],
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
    ["a variable of another file", 'import { tick } from "./b.ts";', "tick();"],
  ])("%s", async (_, declarations, statement) => {
    const result = await lcrWith(declarations, statement, {
      "b.ts": "let shared = 0; export const tick = () => shared++;",
    });
    expect(result).toMatchObject(saying("error", /a\.ts:\d+.*impure.*shared|b\.ts:\d+.*impure.*shared/));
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
