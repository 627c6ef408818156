// The leader passes its own uid on again.
import { asynchronous } from "ringleader";

export default asynchronous({
  start: () => ({ status: "unknown" }),
  wake: (_, { uid, send }) => send(0, uid),
  receive(state, seen, _, { uid, send }) {
    if (seen >= uid) send(0, seen);
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
