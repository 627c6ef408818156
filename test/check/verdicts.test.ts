import {
  atEnd,
  check,
  everyNode,
  falseClaim,
  graphs,
  invariant,
  maxMessages,
  reachable,
  rings,
  step,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, checked, counter, inRounds, saying, verdicts } from "../support/specs.ts";

const idle = inRounds();
const TO_FOUR = { scope: rings({ maxNodes: 4 }) };
const fewerThan = (n, options) => invariant(`fewer than ${n}`, ({ network }) => network.n < n, options);
const hasSize = (n) => reachable(`size ${n}`, ({ network }) => network.n === n);
const throws = invariant("throws", () => {
  throw new Error("oops");
});
const noSteps = step("no steps", () => false);

describe("a property is an error if it", () => {
  test.each([
    ["throws", throws, /oops/],
    ["returns nothing", invariant("p", () => {}), /undefined/],
    ["returns a number", atEnd("p", () => 1), /returned 1/],
    ["returns a list", everyNode("p", () => []), /an array/],
    ["returns a promise", invariant("p", async () => true), /a promise/],
    ["returns a promise that fails", invariant("p", () => Promise.reject(new Error("oops"))), /a promise/],
    ["is reachable and returns a string", reachable("p", () => "yes"), /"yes"/],
    ["is a false claim and throws", falseClaim(throws), /oops/],
    ["has a bound of NaN", maxMessages("p", ({ m }) => m * 2), /NaN/],
    ["names a node by uid", invariant("p", ({ network }) => network.distance(0, network.n) >= 0), /not uids/],
  ])("%s", async (_, property, message) => {
    expect(await checked(idle, [property])).toMatchObject({
      verdict: "error",
      properties: [saying("error", message)],
    });
  });
});

test("a property with nothing to judge is inconclusive", async () => {
  expect((await checked(idle, [noSteps])).properties).toMatchObject([
    saying("inconclusive", /nothing to judge/),
  ]);
});

test.each([
  ["error", [anything, noSteps, fewerThan(2), throws]],
  ["violated", [anything, noSteps, fewerThan(2)]],
  ["inconclusive", [anything, noSteps]],
  ["holds", [anything, falseClaim(fewerThan(2))]],
])("a spec's verdict is its worst property's: %s", async (verdict, properties) => {
  expect((await checked(idle, properties, {}, { keepGoing: true })).verdict).toBe(verdict);
});

test("the first violation leaves the rest undecided, unless it is to keep going", async () => {
  const properties = [fewerThan(4), fewerThan(3), anything];
  const stopped = await checked(idle, properties, TO_FOUR);
  expect(verdicts(stopped)).toEqual(["inconclusive", "violated", "inconclusive"]);
  expect(stopped.properties[0].message).toMatch(/1 to 2 nodes/);
  expect(verdicts(await checked(idle, properties, TO_FOUR, { keepGoing: true }))).toEqual([
    "violated",
    "violated",
    "holds",
  ]);
});

test("a refuted claim or a reached state does not stop the rest", async () => {
  const result = await checked(idle, [falseClaim(fewerThan(2)), hasSize(1), fewerThan(4)], TO_FOUR);
  expect(verdicts(result)).toEqual(["refuted", "holds", "violated"]);
});

test("a counterexample has the fewest nodes, then links, then steps", async () => {
  const automaton = inRounds({
    start: () => 0,
    trans: (count, _, { choose }) => Math.min(count + choose([1, 3]), 6),
  });
  const sparse = invariant("p", ({ network, states }) => network.links < 4 || states[0] < 6);
  const { properties } = await checked(automaton, [sparse], { scope: graphs({ maxNodes: 5 }) });
  expect(properties[0].counterexample).toMatchObject({ nodes: 4, links: 4, steps: 2 });
});

describe("a false claim that holds, and a state that is not reached", () => {
  test.each([
    ["the declared scope", {}, ["violated", "violated"]],
    ["more than that", { maxNodes: 5 }, ["violated", "violated"]],
    ["fewer sizes", { maxNodes: 3 }, ["holds", "inconclusive"]],
    ["one size", { nodes: 4 }, ["holds", "inconclusive"]],
    ["another family", { family: "trees" }, ["holds", "inconclusive"]],
    ["one ring", { ring: "2,1" }, ["holds", "inconclusive"]],
    ["a search cut short", { maxStates: 1 }, ["inconclusive", "inconclusive"]],
  ])("over %s", async (_, options, expected) => {
    const twoStates = inRounds({ start: () => 0, trans: () => 1 });
    expect(verdicts(await checked(twoStates, [falseClaim(anything), hasSize(9)], TO_FOUR, options))).toEqual(
      expected,
    );
  });
});

describe("a property's own scope", () => {
  test("replaces the spec's, whether smaller or larger", async () => {
    const properties = [
      fewerThan(2, { scope: rings({ maxNodes: 1 }) }),
      fewerThan(3),
      fewerThan(4, { scope: graphs({ maxNodes: 4 }) }),
    ];
    const result = await checked(idle, properties, {}, { keepGoing: true });
    expect(verdicts(result)).toEqual(["holds", "holds", "violated"]);
    expect(result.sizes.map(({ nodes }) => nodes)).toEqual([1, 2]);
  });

  test("is an error if empty, and undecided if the options empty it", async () => {
    const within = (minNodes, maxNodes) => [anything, fewerThan(1, { scope: rings({ minNodes, maxNodes }) })];
    expect(await checked(idle, within(3, 2))).toMatchObject(saying("error", /scope is empty/));
    expect(verdicts(await checked(idle, within(3, 4), {}, { maxNodes: 2 }))).toEqual([
      "holds",
      "inconclusive",
    ]);
  });
});

describe("the limit on states", () => {
  test("is for one instance, and may be reached exactly", async () => {
    expect((await checked(counter(9), [anything], TO_FOUR, { maxStates: 10 })).verdict).toBe("holds");
    expect(await checked(counter(10), [anything], TO_FOUR, { maxStates: 10 })).toMatchObject(
      saying("inconclusive", /--max-states/),
    );
  });

  test("says which sizes were finished", async () => {
    // LCR takes n rounds, so n + 1 states.
    const result = await check("lcr", { maxStates: 4 });
    expect(result.sizes.map(({ complete }) => complete)).toEqual([true, true, true, false]);
    expect(result.properties).toMatchObject(
      result.properties.map(() => saying("inconclusive", /1 to 3 nodes/)),
    );
  });

  test("keeps a violation found before it, and proves no termination", async () => {
    const properties = [invariant("small", ({ state }) => state < 5), terminates()];
    const result = await checked(counter(Infinity), properties, {}, { maxStates: 100, keepGoing: true });
    expect(verdicts(result)).toEqual(["violated", "inconclusive"]);
  });
});
