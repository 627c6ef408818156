import { asynchronous, everyNode, graphs, spec } from "ringleader";

// It has all that a network can carry, and values that JSON lacks.
export default spec({
  name: "schedule",
  scope: graphs({ minNodes: 2, maxNodes: 2 }),
  knows: ["isRoot", "weights", "input"],
  inputs: [new Set([1n])],
  automaton: asynchronous({
    start: ({ input }) => ({ best: Infinity, odd: [input, new Map([["é", Number.NaN]]), undefined] }),
    wake(_, { isRoot, send, choose }) {
      if (isRoot) send(0, choose([0, -5]));
    },
    receive(state, distance, port, { weights }) {
      state.best = distance + weights[port];
    },
    output: ({ best }) => best,
  }),
  properties: [everyNode("distances are positive", ({ output }) => output > 0)],
});
