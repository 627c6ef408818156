// The machines of yoyo/iterations.ts are a separate model of the algorithm, and serve as the oracle.
import { expect, test } from "vitest";
import { roleIn, yoyoMachine } from "../../specs/yoyo/iterations.ts";
import { someYoYoAgrees } from "../../specs/yoyo/legal.ts";
import { range } from "../../src/model/base/arrays.ts";
import { Random } from "../../src/model/base/random.ts";
import { parseGraph } from "../../src/model/network/notation.ts";

const graphOf = (links) => parseGraph(links, { family: "graphs" });

/** `sources` has the uids of each iteration's sources. */
const isLegal = (network, sources) =>
  someYoYoAgrees(
    network,
    (i, node, isSource) => (sources[i] ?? []).includes(network.uids[node]) === isSource,
    sources.length,
  );

test("any way of pruning is legal, even one that changes from iteration to iteration", () => {
  const machines = ["none", "lazy", "eager", "repaired"].map((pruning) => yoyoMachine(pruning).handlers);
  let long = 0;
  for (const seed of range(300)) {
    const random = new Random(seed);
    const any = (options) => random.shuffled(options)[0];
    const uids = random.shuffled(range(8 + (seed % 8)));
    const tree = uids.slice(1).map((uid, i) => [uid, any(uids.slice(Math.max(0, i - 1), i + 1))]);
    const more = range(seed % 5).map(() => random.shuffled(uids).slice(0, 2));
    const network = graphOf([...tree, ...more].map((link) => link.join("-")).join(" "));
    const sources = [];
    for (let [state] = machines[0].start(network); state; state = any([...any(machines).next(state)])?.[1])
      if (state.links.length > 0) sources.push(uids.filter((uid) => roleIn(state, uid) === "source"));
    expect(isLegal(network, sources), `seed ${seed}`).toBe(true);
    if (!(sources[1]?.length > 1)) continue;
    long++;
    // Whether a source of the first iteration survives does not depend on the pruning.
    const survives = sources[1].some((uid) => uid !== 0 && sources[0].includes(uid));
    if (survives && more.length === 0)
      expect(isLegal(network, [sources[0], [0]]), `seed ${seed}`).toBe(false);
  }
  expect(long).toBeGreaterThan(50);
});

test.each([
  ["1-5 3-5 3-4 2-4", "1 2 3, 1 2, 1", true],
  ["1-5 3-5 3-4 2-4", "1 2 3, 1 2, 1, 1", true],
  ["1-5 3-5 3-4 2-4", "1 2 3, 1", false],
  ["1-5 3-5 3-4 2-4", "1 2 3, 1 3, 1", false],
  ["1-5 3-5 3-4 2-4", "1 2 3, 1 2, 1, 1 2", false],
  // Node 3 becomes a source if it heeds the NO on its pruned link.
  ["1-4 2-3 2-4 3-4", "1 2, 1 3, 1", true],
  ["1-4 2-3 2-4 3-4", "1 2, 1", true],
  ["1-4 2-3 2-4 3-4", "1 2, 1 4, 1", false],
])("on %s, the sources %s are legal: %s", (links, text, expected) => {
  const sources = text.split(", ").map((uids) => uids.split(" ").map(Number));
  expect(isLegal(graphOf(links), sources)).toBe(expected);
});
