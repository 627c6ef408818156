// Gives up on any other uid, and later wins after all.
import { asynchronous } from "ringleader";

export default asynchronous({
  start: () => ({ status: "unknown" }),
  wake: (_, { uid, send }) => send(0, uid),
  receive(state, seen, _, { uid, send }) {
    if (seen > uid) send(0, seen);
    state.status = seen === uid ? "leader" : "not-leader";
  },
  output: ({ status }) => ({ status }),
});
