// Herman's self-stabilizing ring, of odd size. A node has a token if its bit equals its predecessor's. It then flips
// for a new bit, and otherwise copies its predecessor's. Tokens that meet vanish in pairs, until one is left.
import { almostSurely, rings, spec, step, synchronous } from "ringleader";

const tokens = ({ outputs }: { outputs: readonly number[] }) =>
  outputs.filter((bit, node) => bit === outputs.at(node - 1)).length;
// An even ring has an even number of tokens, so it settles on none.
const isStable = (view: { outputs: readonly number[] }) => tokens(view) <= 1;

export default spec({
  name: "herman",
  automaton: synchronous<number, number, number>({
    start: ({ input }) => input as number,
    msgs: (bit) => bit,
    trans: (bit, [left], { flip }) => (bit === left ? flip([0, 1]) : (left as number)),
    output: (bit) => bit,
  }),
  scope: rings({ minNodes: 3, maxNodes: 5 }),
  environment: { uids: "anonymous" },
  knows: ["input"],
  inputs: [0, 1],
  until: isStable,
  properties: [
    step("no token is made", (before, after) => tokens(after) <= tokens(before)),
    almostSurely("it stabilizes", isStable),
  ],
  draw: ({ output }) => ({ label: `bit ${output}` }),
});
