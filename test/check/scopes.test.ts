import { check, digraphs, everyNodeAtEnd, graphs, invariant, rings, trees } from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, checked, inRounds, saying } from "../support/specs.ts";

const idle = inRounds();
const counts = ({ sizes }) => Object.fromEntries(sizes.map(({ nodes, instances }) => [nodes, instances]));
const ofNetwork = (predicate) => invariant("p", ({ network }) => predicate(network));

test.each([
  [rings, 6],
  [graphs, 38],
  [digraphs, 1606],
  [trees, 16],
])("%o of 4 nodes, with relabelled runs counted apart", async (family, instances) => {
  const { sizes } = await checked(idle, [anything], { scope: family({ minNodes: 4, maxNodes: 4 }) });
  expect(sizes).toMatchObject([{ nodes: 4, instances, states: instances, transitions: 0 }]);
  expect(sizes[0].relabelled).toBeGreaterThanOrEqual(instances);
});

test.each([
  [{}, { 2: 1, 3: 2 }],
  [{ nodes: 4 }, { 4: 6 }],
  [{ maxNodes: 4 }, { 2: 1, 3: 2, 4: 6 }],
  [{ family: "trees" }, { 2: 1, 3: 3 }],
  [{ family: "digraphs", nodes: 3 }, { 3: 18 }],
  [{ ring: "3,1,2,9,5" }, { 5: 1 }],
  [{ graph: "1-2 2-3", family: "graphs" }, { 3: 1 }],
])("the options %j give the instances %j", async (options, expected) => {
  expect(
    counts(await checked(idle, [anything], { scope: rings({ minNodes: 2, maxNodes: 3 }) }, options)),
  ).toEqual(expected);
});

test.each([
  ["an empty scope", { scope: rings({ maxNodes: 0 }) }, {}, /scope is empty/],
  [
    "a scope that the options empty",
    { scope: rings({ minNodes: 3, maxNodes: 4 }) },
    { maxNodes: 2 },
    /scope is empty/,
  ],
  [
    "too few uids",
    { scope: rings({ minNodes: 3, maxNodes: 3, uids: { from: 1, to: 2 } }) },
    {},
    /scope is empty/,
  ],
  ["no scope", { scope: undefined }, {}, /has no scope/],
  ["two sizes", {}, { nodes: 2, maxNodes: 3 }, /only one of/],
  ["an unknown property", {}, { properties: ["typo"] }, /no property "typo".*"anything"/],
  ["a size that is no number", {}, { maxNodes: Number.NaN }, /maxNodes/],
  ["no nodes", {}, { nodes: 0 }, /nodes must be/],
  ["an unknown family", {}, { family: "stars" }, /family/],
  ["a ring that is no text", {}, { ring: [1, 2] }, /ring/],
])("%s is an error", async (_, fields, options, message) => {
  expect(await checked(idle, [anything], fields, options)).toMatchObject(saying("error", message));
});

test("only the named properties are checked", async () => {
  const result = await checked(idle, [ofNetwork(() => false), anything], {}, { properties: ["anything"] });
  expect(result).toMatchObject({ verdict: "holds", properties: [{ name: "anything" }] });
});

test("another automaton meets the assignment's properties alone, and must be of its kind", async () => {
  const { properties } = await check("async-lcr", { automaton: "specs/async-lcr/automaton.ts", maxNodes: 2 });
  expect(properties.map(({ name }) => name)).toContain("at most one leader");
  expect(properties.map(({ name }) => name)).not.toContain("no uid gets past a larger one");
  expect(await check("async-lcr", { automaton: idle })).toMatchObject(
    saying("error", /from asynchronous\(\)/),
  );
});

describe("relabelling", () => {
  test.each([
    ["includes 0", 1, ({ uids }) => !uids.includes(0)],
    ["leaves out 1", 1, ({ uids }) => uids.includes(1)],
    ["straddles 9 and 10", 2, ({ uids }) => !(uids.includes(9) && uids.includes(10))],
    ["has wide gaps", 2, ({ uids }) => Math.max(...uids) - Math.min(...uids) < 20],
    ["reverses ports", 3, ({ n, neighbours }) => n < 3 || neighbours(0).join() !== "2,1"],
    ["samples larger sizes", 5, ({ n, uids }) => n < 5 || !uids.includes(0)],
  ])("%s, and is done with its size", async (_, nodes, predicate) => {
    const { properties } = await checked(idle, [ofNetwork(predicate)], { scope: graphs({ maxNodes: 6 }) });
    expect(properties[0].counterexample).toMatchObject({ nodes, relabelled: true });
  });

  test("keeps the uids' order", async () => {
    const ascending = ofNetwork(({ uids }) => uids.every((uid, i) => i === 0 || uids[i - 1] < uid));
    expect((await checked(idle, [ascending], { scope: trees({ maxNodes: 6 }) })).verdict).toBe("holds");
  });

  test("is the same each time", async () => {
    const sizes = async () => (await checked(idle, [anything], { scope: trees({ maxNodes: 6 }) })).sizes;
    expect(await sizes()).toEqual(await sizes());
  });

  test.each([{ ring: "1,2,3" }, { graph: "1-2 1-3" }, { graph: "1-2 1-3", ports: "all" }])(
    "spares %j",
    async (options) => {
      const asGiven = ofNetwork(({ uids, neighbour }) => uids.join() === "1,2,3" && neighbour(0, 0) === 1);
      expect(await checked(idle, [asGiven], {}, options)).toMatchObject({
        verdict: "holds",
        sizes: [{ relabelled: 0 }],
      });
    },
  );

  test("spares a spec's own range of uids, which is covered in full", async () => {
    const inRange = ofNetwork(({ uids }) => uids.every((uid) => uid >= 3 && uid <= 6));
    const result = await checked(idle, [inRange], {
      scope: rings({ maxNodes: 3, uids: { from: 3, to: 6 } }),
    });
    // Sequences of distinct uids, up to rotation.
    expect([result.verdict, counts(result)]).toEqual(["holds", { 1: 4, 2: 12 / 2, 3: 24 / 3 }]);
  });

  test.each(["1,3,2,4", "2,4,1,3", "4,3,1,2"])(
    "of all ports finds the one star whose centre has the order %s",
    async (order) => {
      const other = ofNetwork(({ neighbours }) => neighbours(0).join() !== order);
      const { properties } = await checked(
        idle,
        [other],
        { scope: trees({ maxNodes: 5 }) },
        { ports: "all" },
      );
      expect(properties[0].counterexample).toMatchObject({ nodes: 5, relabelled: true });
    },
  );

  test("numbers a digraph's in-ports apart from its out-ports", async () => {
    const greeter = inRounds({
      start: () => [],
      msgs: (heard, _, { uid }) => (heard.length > 0 ? null : uid),
      trans: (heard, inbox) => (heard.length > 0 ? heard : inbox),
    });
    const same = everyNodeAtEnd(
      "same",
      ({ index, state, network }) =>
        network.links < 6 || state[0] === network.uids[network.neighbour(index, 0)],
    );
    const { properties } = await checked(greeter, [same], { scope: digraphs({ minNodes: 3, maxNodes: 3 }) });
    expect(properties[0].counterexample).toMatchObject({ links: 6, relabelled: true });
  });
});
