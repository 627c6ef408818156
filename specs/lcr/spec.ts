import { everyNode, everyNodeByRound, maxRounds, type Network, rings, spec } from "ringleader";
import { election, fallsSilent, horizonAfter, LARGEST_LEADS, leadsIfLargest } from "../election.ts";
import lcr from "./automaton.ts";
import { messageBound, survivesTo } from "./rules.ts";

const deadline = ({ n }: Network) => 2 * n;
const horizon = horizonAfter(deadline);

export default spec({
  name: "lcr",
  description: "LeLann-Chang-Roberts election, in rounds",
  automaton: lcr,
  scope: rings({ maxNodes: 7 }),
  horizon,
  properties: [
    ...election,
    everyNodeByRound("the largest uid leads by round 2n", deadline, leadsIfLargest, LARGEST_LEADS),
    messageBound,
    fallsSilent(horizon),
  ],
  proof: [
    everyNode("after r < n rounds, the largest uid is r hops on", ({ index, state, round, network }) => {
      const { n, uids } = network;
      const largest = network.maxUid;
      return round >= n || uids[(index - round + n) % n] !== largest || state.send === largest;
    }),
    everyNode(
      "no uid gets past a larger one",
      ({ index, state, network }) => state.send === null || survivesTo(state.send, index, network),
    ),
    maxRounds("done in n rounds", ({ n }) => n),
  ],
});
