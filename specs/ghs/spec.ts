import { atEnd, graphs, invariant, maxMessages, maxRounds, type Network, spec, terminates } from "ringleader";
import { kruskal, type Link } from "../sequential.ts";
import ghs from "./automaton.ts";
import { draw, drawMessage } from "./draw.ts";

/** Each level but the last at least doubles every component. The last finds that there is only one. */
const levels = ({ n }: Network) => Math.floor(Math.log2(n)) + 1;

export default spec({
  name: "ghs",
  description: "A minimum spanning tree, in rounds, with every choice of weights 1 and 2",
  automaton: ghs,
  scope: graphs({ maxNodes: 4 }),
  knows: ["n", "weights"],
  properties: [
    atEnd("the branches form a spanning tree as light as Kruskal's", ({ outputs, network }) => {
      const branches = branchesIn(outputs, network);
      return branches.length === 2 * (network.n - 1) && fitsLightestTree(branches, network);
    }),
    terminates(),
    maxMessages(
      "at most (|E| + 4n)(⌊log₂ n⌋ + 1) messages",
      (network) => (network.channelCount + 4 * network.n) * levels(network),
    ),
    maxRounds("done in 3n(⌊log₂ n⌋ + 1) rounds", (network) => 3 * network.n * levels(network)),
  ],
  proof: [
    invariant(
      "after each level, the branches are part of a minimum spanning tree",
      ({ states, round, network }) =>
        round % (3 * network.n) > 0 || fitsLightestTree(branchesIn(states, network), network),
    ),
    invariant(
      "after k levels, each component has at least 2^k nodes",
      ({ states, round, network: { n } }) => {
        if (round % (3 * n) > 0) return true;
        const sizeOf = (leader: number) => states.filter((state) => state.leader === leader).length;
        return states.every(({ leader }) => sizeOf(leader) >= 2 ** (round / (3 * n)));
      },
    ),
  ],
  draw,
  drawMessage,
});

/** A link appears once for each end that marks it. */
function branchesIn(nodes: readonly { branches: number[] }[], { neighbour, weight }: Network): Link[] {
  return nodes.flatMap(({ branches }, from) =>
    branches.map((port) => ({ from, to: neighbour(from, port), weight: weight(from, port) })),
  );
}

/** Whether both ends mark each link, and some minimum spanning tree has them all. */
function fitsLightestTree(branches: readonly Link[], network: Network): boolean {
  const weightOf = (links: readonly Link[]) => links.reduce((sum, { weight }) => sum + weight, 0);
  const isMutual = (a: Link) =>
    branches.some((b) => a.from === b.to && a.to === b.from && a.weight === b.weight);
  const tree = kruskal(network, branches);
  const closesNoCycle = 2 * tree.filter((link) => branches.includes(link)).length === branches.length;
  return branches.every(isMutual) && closesNoCycle && weightOf(tree) === weightOf(kruskal(network));
}
