import {
  everyNode,
  everyNodeAtEnd,
  everyNodeByRound,
  graphs,
  invariant,
  maxMessages,
  maxRounds,
  spec,
  terminates,
} from "ringleader";
import { toParent } from "../drawing.ts";
import { hopsFromRoot } from "../sequential.ts";
import automaton from "./automaton.ts";

const sumOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

export default spec({
  name: "broadcast-convergecast",
  description: "The root tells everyone its uid, and learns the sum of all uids",
  automaton,
  scope: graphs({ maxNodes: 4 }),
  knows: ["isRoot"],
  properties: [
    everyNodeByRound(
      "all have the root's value by round diam",
      ({ diam }) => diam,
      ({ output, network }) => output.value === network.uids[network.root as number],
    ),
    everyNode(
      "no total is wrong",
      ({ output, network }) => output.total === null || output.total === sumOf(network.uids),
    ),
    everyNodeAtEnd(
      "the root, and only the root, gets a total",
      ({ index, output, network }) => (output.total !== null) === (index === network.root),
    ),
    terminates(),
    maxMessages("at most |E| messages", ({ channelCount }) => channelCount),
    maxRounds("done in 2·diam + 1 rounds", ({ diam }) => 2 * diam + 1),
  ],
  proof: [
    everyNode(
      "the parent is one hop nearer the root",
      ({ index, state: { parent }, network }) =>
        parent === null ||
        hopsFromRoot(network.neighbour(index, parent), network) === hopsFromRoot(index, network) - 1,
    ),
    invariant("the sums not yet reported add up to the total", ({ states, network }) => {
      const holders = states.filter(
        ({ parent, awaited, reporting }) => parent === null || awaited > 0 || reporting,
      );
      return sumOf(holders.map(({ sum }) => sum)) === sumOf(network.uids);
    }),
  ],
  draw: ({ state: { value, awaited, sum, parent } }) => ({
    label: value === null ? "" : `value ${value}${awaited === 0 ? `\nsum ${sum}` : ""}`,
    links: toParent(parent),
  }),
  drawMessage: (message) =>
    message.kind === "search" ? `search(${message.value})` : `report(${message.sum})`,
});
