import { everyNode, everyNodeAtEnd, fuzz, rings, spec, synchronous } from "ringleader";
import { expect, test } from "vitest";

const NODES = 50;

/** Each node passes on a count, so no step is ever taken twice. */
const counting = (rounds, properties) =>
  spec({
    name: "counting",
    automaton: synchronous({
      start: () => 0,
      msgs: (count) => count,
      trans: (_, [count]) => count + 1,
      output: () => null,
    }),
    scope: rings({ minNodes: NODES, maxNodes: NODES }),
    horizon: rounds,
    properties,
  });

const options = { runs: 1, seed: 1, nodes: NODES, workers: 1 };

test("a run goes on to its horizon past a million distinct steps", async () => {
  const properties = [
    everyNode("counts rounds", ({ state, round }) => state === round),
    everyNodeAtEnd("got there", ({ state }) => state === 21_000),
  ];
  const result = await fuzz(counting(21_000, properties), options);
  expect(result.verdict).toBe("sampled");
  expect(result.sizes.map(({ transitions }) => transitions)).toEqual([21_000]);
});

test("a failure that comes after states were forgotten is a real run", async () => {
  const result = await fuzz(counting(3000, [everyNode("small", ({ state }) => state < 2500)]), options);
  expect(result.properties[0]).toMatchObject({ verdict: "violated", counterexample: { steps: 2500 } });
});
