// FloodSet. For f + 1 rounds every node tells the others each value that it knows of, and then it takes the smallest.
import { synchronous } from "ringleader";
import type { Output } from "./rules.ts";

const ROUNDS = 3;

export default synchronous<{ known: number[]; round: number }, number[], Output>({
  start: ({ input }) => ({ known: [Number(input)], round: 0 }),
  msgs: ({ known, round }) => (round < ROUNDS ? known : null),
  trans(state, inbox) {
    if (state.round === ROUNDS) return;
    const heard = inbox.flatMap((values) => values ?? []);
    state.known = [...new Set([...state.known, ...heard])].sort((a, b) => a - b);
    state.round++;
  },
  output: ({ known, round }) => ({ known, decision: round === ROUNDS ? known[0] : null }),
});
