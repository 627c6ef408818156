import { asynchronous, rings, spec, terminates } from "ringleader";

export default spec({
  name: "loop",
  scope: rings({ minNodes: 2, maxNodes: 2 }),
  automaton: asynchronous({
    start: () => ({ passed: 0 }),
    wake(_, { uid, send }) {
      if (uid === 1) send(0, "token");
    },
    receive(state, token, _, { send, choose }) {
      if (choose([false, true]) && state.passed < 3) send(0, token);
    },
    output: () => null,
  }),
  properties: [terminates()],
});
