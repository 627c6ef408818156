import { expect, test } from "vitest";
import { allOf, check, invariant, spec, step, synchronous, terminates } from "../../../src/api/index.ts";

// Where runs reach one state in different rounds, the engine searches twice. These are cases at the seam.

/** One node that walks a graph of numbered states, from the first of `starts` or any other. */
function walk(starts, next, settings, options) {
  const automaton = synchronous({
    start: ({ choose }) => choose(starts),
    msgs: () => null,
    trans: (state, _, { choose }) => choose(next[state] ?? [state]),
    output: (state) => state,
  });
  return check(spec({ name: "walk", automaton, ...settings }), { ring: "1", ...options });
}

const verdicts = ({ properties }) => properties.map(({ verdict }) => verdict);

test("terminates() is open if the horizon cuts a run, though shorter runs reach all its states", async () => {
  const within = (horizon) =>
    walk([0, 1, 2, 3], { 0: [1], 1: [2], 2: [3] }, { horizon, properties: [terminates()] });
  expect(verdicts(await within(2))).toEqual(["inconclusive"]);
  expect(verdicts(await within(3))).toEqual(["holds"]);
});

test("a loop that no run closes within the horizon is no counterexample", async () => {
  const within = (horizon) =>
    walk([0, 1, 2], { 0: [1], 1: [2], 2: [0] }, { horizon, properties: [terminates()] });
  expect(verdicts(await within(2))).toEqual(["inconclusive"]);
  expect((await within(3)).properties).toMatchObject([{ verdict: "violated", counterexample: { steps: 3 } }]);
});

test("a step that fails in a late round beats a longer run that fails in any round", async () => {
  const fails = (before, after) => after.states[0] === 4 || (before.states[0] === 1 && before.round === 1);
  const properties = [step("safe", (before, after) => !fails(before, after))];
  const result = await walk([0, 1], { 0: [1], 1: [2], 2: [3], 3: [4] }, { properties });
  expect(result.properties).toMatchObject([{ counterexample: { steps: 2, shortest: true } }]);
});

const broken = () => {
  throw new Error("broken");
};
const neverAt = (place) => invariant(`never at ${place}`, ({ states }) => states[0] !== place);

test("a search stopped by a property that also threw leaves the others open", async () => {
  const properties = [allOf("both", [invariant("throws", broken), neverAt(1)]), neverAt(3)];
  const result = await walk([0], { 0: [1], 1: [2], 2: [3] }, { properties });
  expect(verdicts(result)).toEqual(["violated", "inconclusive"]);
});

test("a search stopped by a property that throws only in a later round leaves the others open", async () => {
  const first = invariant("first", ({ states: [at], round }) =>
    at === 1 && round === 1 ? broken() : at !== 3,
  );
  const next = { 0: [1], 1: [2], 2: [3], 3: [4], 4: [5] };
  const result = await walk([0, 1], next, { properties: [first, neverAt(5)] });
  expect(verdicts(result)).toEqual(["error", "inconclusive"]);
});
