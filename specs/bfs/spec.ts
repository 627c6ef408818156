import { everyNode, everyNodeAtEnd, graphs, maxMessages, maxRounds, spec, terminates } from "ringleader";
import { toParent } from "../drawing.ts";
import { hopsFromRoot } from "../sequential.ts";
import bfs from "./automaton.ts";

export default spec({
  name: "bfs",
  description: "A breadth-first tree from every root, with every choice of parents",
  automaton: bfs,
  scope: graphs({ maxNodes: 4 }),
  knows: ["isRoot"],
  properties: [
    everyNodeAtEnd(
      "depth is the distance from the root",
      ({ index, output, network }) => output.depth === hopsFromRoot(index, network),
    ),
    everyNodeAtEnd("the parent is one hop nearer the root", ({ index, output: { parent }, network }) =>
      parent === null
        ? index === network.root
        : hopsFromRoot(network.neighbour(index, parent), network) === hopsFromRoot(index, network) - 1,
    ),
    terminates(),
    maxMessages("at most |E| messages", ({ channelCount }) => channelCount),
    maxRounds("done in diam + 1 rounds", ({ diam }) => diam + 1),
  ],
  proof: [
    everyNode(
      "after round r, the tree holds the nodes within distance r",
      ({ index, state, round, network }) => (state.depth !== null) === hopsFromRoot(index, network) <= round,
    ),
  ],
  draw: ({ state: { depth, parent } }) => ({
    label: depth === null ? "unmarked" : `depth ${depth}`,
    links: toParent(parent),
  }),
  drawMessage: (depth) => `search(${depth})`,
});
