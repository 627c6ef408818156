import { everyNode, everyNodeAtEnd, everyNodeByRound, maxRounds, rings, spec, terminates } from "ringleader";
import { election, hasDecided, leadsIfLargest } from "../election.ts";
import { messageBound, survivesTo } from "../lcr/rules.ts";
import haltingLcr from "./automaton.ts";

export default spec({
  name: "lcr-halting",
  description: "LCR with an announcement, after which every node halts",
  automaton: haltingLcr,
  scope: rings({ maxNodes: 6 }),
  properties: [
    ...election,
    everyNodeByRound("the largest uid leads by round n", ({ n }) => n, leadsIfLargest),
    everyNodeAtEnd(
      "all decide, and know who leads",
      (node) => hasDecided(node) && node.output.leader === node.network.maxUid,
    ),
    terminates(),
    maxRounds("done in 2n rounds", ({ n }) => 2 * n),
    messageBound,
  ],
  proof: [
    everyNode(
      "no uid gets past a larger one",
      ({ index, state: { send }, network }) => send === null || survivesTo(send.uid, index, network),
    ),
  ],
  draw: ({ state: { status, leader } }) => ({
    label: status === "not-leader" ? `follows ${leader}` : status,
  }),
  drawMessage: ({ kind, uid }) => (kind === "report" ? `report(${uid})` : `${uid}`),
});
