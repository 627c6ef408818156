import { costs, fuzz, machine, maxMessages, spec } from "ringleader";
import { expect, test } from "vitest";
import { checked, saying } from "../../support/specs.ts";

/** Set-up takes 3. From "a" to "c" is one step of 1, or two steps of 2 and 5. */
const MOVES = {
  a: [
    ["short", "c", 1],
    ["long", "b", 2],
  ],
  b: [["on", "c", 5]],
  c: [["free", "d"]],
  d: [],
};
const detour = machine({ setUpMessages: () => 3, start: () => ["a"], next: (place) => MOVES[place] });
const costsOf = (automaton) => costs(spec({ name: "test", automaton, properties: [] }));

test("costs gives a machine's heaviest and longest runs, set-up included", async () => {
  expect((await costsOf(detour)).sizes).toMatchObject([{ messages: { max: 10 }, rounds: { max: 3 } }]);
});

test("a machine that can loop has no costs, even if it sends nothing", async () => {
  const idle = machine({ start: () => [0], next: () => [["again", 0]] });
  expect(await costsOf(idle)).toMatchObject(saying("inconclusive", /for ever/));
});

test.each([
  [10, { verdict: "holds" }],
  [9, { verdict: "violated", counterexample: { steps: 2 } }],
  [3, { verdict: "violated", counterexample: { steps: 1 } }],
  [2, { verdict: "violated", counterexample: { steps: 0 } }],
])("a bound of %i messages", async (bound, expected) => {
  expect((await checked(detour, [maxMessages("few", bound)])).properties).toMatchObject([expected]);
});

test("a random run counts the set-up too", async () => {
  const result = await fuzz(spec({ name: "test", automaton: detour, properties: [maxMessages("few", 2)] }), {
    seed: 1,
  });
  expect(result.properties).toMatchObject([{ verdict: "violated", counterexample: { steps: 0 } }]);
});

test("a count too large to keep is a limit", async () => {
  const heavy = machine({
    start: () => [0],
    next: (count) => (count < 5000 ? [["up", count + 1, 1e6]] : []),
  });
  expect(await checked(heavy, [maxMessages("few", 6e9)])).toMatchObject(
    saying("inconclusive", /messages or more/),
  );
});

test.each([-1, 0.5, Number.NaN, "2", null, 2 ** 31])("%s is no count of messages", async (count) => {
  const inStep = machine({ start: () => [0], next: () => [["go", 0, count]] });
  const inSetUp = machine({ setUpMessages: () => count, start: () => [0], next: () => [] });
  expect(await checked(inStep)).toMatchObject(saying("error", /third element counts messages/));
  expect(await checked(inSetUp)).toMatchObject(saying("error", /setUpMessages counts messages/));
});
