// What FloodMax promises, with or without the optimization.
import {
  allOf,
  everyNode,
  everyNodeAtEnd,
  everyNodeByRound,
  maxMessages,
  type Network,
  type View,
} from "ringleader";
import {
  DECIDED,
  type Elected,
  election,
  electsSomeone,
  fallsSilent,
  hasDecided,
  horizonAfter,
  LARGEST_LEADS,
  leadsIfLargest,
  type Rule,
} from "../election.ts";

export type Output = Elected & { readonly maxUid: number };

const deadline = ({ diam }: Network) => diam;

export const horizon = horizonAfter(deadline);

export const rules: readonly Rule<Output>[] = [
  ...election,
  allOf("after round r, maxUid is the largest uid within distance r", [
    everyNode(
      "so far",
      ({ index, output, round, network }) => output?.maxUid === largestWithin(round, index, network),
      { expected: "a number maxUid, the largest uid that can have reached the node by now" },
    ),
    // A run that stops early keeps its values through all later rounds.
    everyNodeAtEnd("from then on", ({ output, network }) => output?.maxUid === network.maxUid, {
      expected: "maxUid to be the largest uid of all",
    }),
  ]),
  everyNodeByRound("all decide by round diam", deadline, hasDecided, DECIDED),
  everyNodeByRound("the largest uid leads", deadline, leadsIfLargest, LARGEST_LEADS),
  maxMessages("at most diam·|E| messages", ({ diam, channelCount }) => diam * channelCount),
  fallsSilent(horizon),
];

/** Flooding without deciding is half of the task, and so is the reverse. */
export const floodsOrElects = {
  name: "spreads the largest uid or elects one leader",
  predicate: (view: View<unknown, unknown, Output>) =>
    view.outputs.every((output) => output?.maxUid === view.network.maxUid) || electsSomeone.predicate(view),
};

function largestWithin(distance: number, node: number, network: Network): number {
  if (distance >= network.diam) return network.maxUid;
  let largest = network.uids[node];
  for (let other = 0; other < network.n; other++) {
    if (network.uids[other] > largest && network.distance(other, node) <= distance)
      largest = network.uids[other];
  }
  return largest;
}
