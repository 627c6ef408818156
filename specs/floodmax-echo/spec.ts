import {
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
import { election, hasDecided, leadsIfLargest } from "../election.ts";
import floodMaxEcho from "./automaton.ts";

export default spec({
  name: "floodmax-echo",
  description: "Election by flooding and echoes, knowing neither the size nor the diameter",
  automaton: floodMaxEcho,
  scope: graphs({ maxNodes: 4 }),
  properties: [
    ...election,
    everyNodeByRound("the largest uid leads by round 2·diam + 1", ({ diam }) => 2 * diam + 1, leadsIfLargest),
    everyNodeAtEnd("all decide", hasDecided),
    terminates(),
    maxMessages("at most (n + 1)·|E| messages", ({ n, channelCount }) => (n + 1) * channelCount),
    maxRounds("done in 3·diam + 2 rounds", ({ diam }) => 3 * diam + 2),
  ],
  proof: [
    invariant("a node echoes a wave only after its neighbours have seen it", ({ states, network }) =>
      states.every(
        ({ maxUid, awaited }, node) =>
          awaited > 0 || network.neighbours(node).every((next) => states[next].maxUid >= maxUid),
      ),
    ),
  ],
  draw: ({ state }) => ({ links: toParent(state.parent) }),
});
