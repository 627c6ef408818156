// Each node keeps the sums that have reached it, so nearly every step is one that no node has taken before.
import { everyNode, rings, spec, synchronous } from "ringleader";

type State = { sum: number; recent: { round: number; sum: number }[] };

const ROUNDS = 12;

export default spec({
  name: "tally",
  automaton: synchronous<State, { sum: number }, number>({
    start: ({ uid }) => ({ sum: uid, recent: [] }),
    msgs: ({ sum }) => ({ sum }),
    trans(state, [message]) {
      const round = (state.recent.at(-1)?.round ?? 0) + 1;
      state.recent.push({ round, sum: state.sum });
      if (state.recent.length > 3) state.recent.shift();
      state.sum = (31 * state.sum + (message?.sum ?? 0)) % 1_000_003;
    },
    output: ({ recent }) => recent.length,
  }),
  scope: rings({ maxNodes: 7 }),
  horizon: ROUNDS,
  properties: [everyNode("three sums are kept", ({ output }) => output <= 3)],
});
