import { atEnd, graphs, invariant, maxMessages, maxRounds, type Network, spec, terminates } from "ringleader";
import { toParent } from "../drawing.ts";
import { dijkstra } from "../sequential.ts";
import bellmanFord from "./automaton.ts";

const distance = (dist: number) => `dist ${dist === Infinity ? "∞" : dist}`;

export default spec({
  name: "bellman-ford",
  description: "Shortest paths from every root, with every choice of weights 1 and 4",
  automaton: bellmanFord,
  scope: graphs({ maxNodes: 4 }),
  knows: ["n", "isRoot", "weights"],
  // Three light links are shorter than one heavy link, so some instances need every round.
  weights: [1, 4],
  properties: [
    atEnd("the distances are Dijkstra's", ({ outputs, network }) =>
      dijkstra(network).every((dist, node) => outputs[node].dist === dist),
    ),
    atEnd("the parent is on a shortest path", ({ outputs, network: { root, neighbour, weight } }) =>
      outputs.every(({ dist, parent }, node) =>
        parent === null
          ? node === root
          : dist === outputs[neighbour(node, parent)].dist + weight(node, parent),
      ),
    ),
    terminates(),
    maxMessages("at most (n - 1)·|E| messages", ({ n, channelCount }) => (n - 1) * channelCount),
    maxRounds("done in n - 1 rounds", ({ n }) => n - 1),
  ],
  proof: [
    invariant(
      "after round r, dist is that of the lightest path of at most r hops",
      ({ states, round, network }) =>
        lightestWithin(round, network).every((dist, node) => states[node].dist === dist),
    ),
  ],
  draw: ({ state: { dist, parent } }) => ({ label: distance(dist), links: toParent(parent) }),
  drawMessage: distance,
});

/** By node: the least weight of a path from the root with at most so many hops. */
function lightestWithin(hops: number, { uids, root, neighbours, weight }: Network): number[] {
  let lightest = uids.map((_, node) => (node === root ? 0 : Infinity));
  for (let hop = 0; hop < hops; hop++) {
    const longer = [...lightest];
    lightest.forEach((dist, node) => {
      neighbours(node).forEach((next, port) => {
        longer[next] = Math.min(longer[next], dist + weight(node, port));
      });
    });
    lightest = longer;
  }
  return lightest;
}
