import { asynchronous, rings, spec, terminates } from "ringleader";

export default spec({
  name: "exception",
  scope: rings({ maxNodes: 2 }),
  automaton: asynchronous({
    start: () => ({ heard: null }),
    wake: (_, { uid, send }) => send(0, uid),
    receive(state, seen) {
      state.heard.push(seen);
    },
    output: () => null,
  }),
  properties: [terminates()],
});
