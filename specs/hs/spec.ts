import { everyNode, everyNodeByRound, maxMessages, maxRounds, type Network, rings, spec } from "ringleader";
import { election, fallsSilent, horizonAfter, LARGEST_LEADS, leadsIfLargest } from "../election.ts";
import hs from "./automaton.ts";

const deadline = ({ n }: Network) => 6 * n;
const horizon = horizonAfter(deadline);
const lastPhase = (n: number) => Math.ceil(Math.log2(n));

export default spec({
  name: "hs",
  description: "Hirschberg-Sinclair election, in rounds",
  automaton: hs,
  scope: rings({ minNodes: 2, maxNodes: 7, twoWay: true }),
  horizon,
  properties: [
    ...election,
    everyNodeByRound("the largest uid leads by round 6n", deadline, leadsIfLargest, LARGEST_LEADS),
    maxMessages("at most 8n(1 + ⌈log₂ n⌉) + n messages", ({ n }) => 8 * n * (1 + lastPhase(n)) + n),
    fallsSilent(horizon),
  ],
  proof: [
    everyNode(
      "a node in phase l + 1 has the largest uid within distance 2^l",
      ({ index, uid, state: { phase }, network }) =>
        phase === 0 ||
        network.uids.every((other, node) => other <= uid || network.distance(index, node) > 2 ** (phase - 1)),
    ),
    maxRounds("done in 2(2^⌈log₂ n⌉ - 1) + n rounds", ({ n }) => 2 * (2 ** lastPhase(n) - 1) + n),
  ],
  draw: ({ state: { status, phase } }) => ({ label: status === "leader" ? status : `phase ${phase}` }),
  drawMessage: ({ uid, way, hops }) => `(${uid}, ${way}, ${hops})`,
});
