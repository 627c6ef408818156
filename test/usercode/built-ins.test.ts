import { expect, test } from "vitest";
import { check, everyNode, rings, spec, synchronous } from "../../src/api/index.ts";
import { gradeAll, smaller } from "../apps/course/support.ts";
import { lcr } from "../apps/course/variants.js";
import { folderWith, ringleader } from "../support/cli.ts";

const SETS = "[[], [1], [3, 1, 2], [2, 3], [4, 2, 5, 1]].map((items) => new Set(items))";
const SET_METHODS =
  "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom".split(" ");
const ITERATOR_CALLS = [
  ...["map((x, i) => x * i)", "filter((x, i) => x > i + 1)", "flatMap((x) => [x, x])", 'flatMap(() => "a")'],
  ...["take(0)", "take(2.5)", "take(-1)", "drop(1)", "drop()", "toArray()", "forEach((x) => x)"],
  ...["reduce((a, x, i) => a + x * i)", "reduce((a, x, i) => a + x * i, 7)", "drop(9).reduce((a) => a)"],
  ...["find((x) => x < 3)", "find(() => false)", "some((x) => x > 3)", "every((x, i) => i < 2)"],
];
const EXPRESSIONS = [
  ...SET_METHODS.flatMap((name) => [
    `${SETS}.map((a) => ${SETS}.map((b) => a.${name}(b)))`,
    `[s.set.${name}(new Set([2, 9])), new Set([2, 9]).${name}(s.set), s.set.${name}(s.set), s.set.${name}(s.map)]`,
    `s.set.${name}([1])`,
  ]),
  ...ITERATOR_CALLS.flatMap((call) => [`[3, 1, 4].values().${call}`, `s.map.values().${call}`]),
  "[s.map.entries().toArray(), s.map[Symbol.iterator]().toArray(), s.set.keys().toArray()]",
  "(function* () { for (let i = 0; ; i++) yield i; })().filter((x) => x % 2).take(3)",
  "[Iterator.from([1, 2]).drop(1), [].keys() instanceof Iterator]",
  "[Object.groupBy([3, 1, 4], (x, i) => (x + i) % 2), Map.groupBy(s.set, (x) => x > 1)]",
  "[new Map().getOrInsert(1, 2), new Map([[1, 5]]).getOrInsertComputed(1, () => 2)]",
  'new TextEncoder().encode("é\\0😀")',
  "new TextDecoder().decode(Uint8Array.of(0, 195, 169, 255).subarray(1))",
  'new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(255))',
  '[btoa("ÿa"), atob("YQ")]',
  'btoa("😀")',
];

test("a handler gets the same from each built-in under check as in the sandbox", async () => {
  // Each has its own of what is supplied to the other, so one is the oracle for every expression.
  const text = lcr({
    top: `const plain = (_, x) => (typeof x === "object" && x?.[Symbol.iterator] ? [...x] : x);
      const tried = (f) => { try { return JSON.stringify(f(), plain); } catch (e) { return e.name; } };`,
    fields: "set: new Set([3, 1, 2]), map: new Map([[1, 3], [5, 1], [2, 4]])",
    // A call may log only 20 lines.
    before: `const lines = [${EXPRESSIONS.map((each) => `() => ${each}`)}].map((f, i) => i + " " + tried(f));
      while (lines.length > 0) console.log(lines.splice(0, 4).join("\\n"));`,
  });
  const [{ code, stderr }, [{ log }]] = await Promise.all([
    ringleader(["check", "lcr", "--automaton", "mine.ts", "--ring", "1"], folderWith({ "mine.ts": text })),
    gradeAll(await smaller("lcr", 2), [text]),
  ]);
  const results = (lines) => lines.split("\n").slice(0, EXPRESSIONS.length);
  expect(code).toBe(0);
  expect(results(stderr)).toEqual(results(log));
  expect(results(log).at(-1)).toBe(`${EXPRESSIONS.length - 1} InvalidCharacterError`);
  expect(results(log)[1]).toBe("1 [[3,1,2,9],[2,9,3,1],[3,1,2],[3,1,2,5]]");
});

test("what the sandbox lacks is an error that names it, and no violation", async () => {
  const uses = {
    URL: 'new URL("a:b")',
    process: "process.env",
    "RegExp.$1": "RegExp.$1",
    "Intl.ListFormat": "Intl.ListFormat",
  };
  const grades = await gradeAll(
    await smaller("lcr", 1),
    Object.values(uses).map((use) => lcr({ before: `s.seen = ${use};` })),
  );
  expect(grades).toMatchObject(
    Object.keys(uses).map((name) => ({
      status: "invalid",
      message: expect.stringContaining(`${name} is not available here`),
    })),
  );
});

const checked = (value) =>
  check(
    spec({
      name: "built-ins",
      automaton: synchronous({ start: () => 0, msgs: () => null, trans: value, output: (state) => state }),
      scope: rings({ maxNodes: 1 }),
      properties: [everyNode("small", ({ state }) => new Set([state]).isSubsetOf(new Set([0, 3])))],
    }),
  );

test("a newer built-in works or is an error, and a slip is still a violation", async () => {
  const { verdict, message = "" } = await checked(() => Math.sumPrecise([1, 2]));
  expect([verdict, message.includes("sumPrecise is not available")]).toEqual(
    "sumPrecise" in Math ? ["holds", false] : ["error", true],
  );
  expect((await checked(() => Math.sum([1, 2]))).verdict).toBe("violated");
});

test("a check leaves the built-ins as it found them", async () => {
  const owners = [
    Set.prototype,
    Map,
    Map.prototype,
    Object,
    Object.getPrototypeOf(Object.getPrototypeOf([].keys())),
  ];
  const names = () => [typeof Iterator, ...owners.map(Reflect.ownKeys)];
  const before = names();
  const { verdict } = await checked(() =>
    Iterator.from(Object.groupBy([1, 2], () => 0)[0]).reduce((a, b) => a + b),
  );
  expect([verdict, names()]).toEqual(["holds", before]);
});
