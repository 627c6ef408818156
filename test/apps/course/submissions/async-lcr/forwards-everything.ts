// Another algorithm: every uid goes all the way round.
import { asynchronous } from "ringleader";

export default asynchronous({
  start: () => ({ beaten: false, status: "unknown" }),
  wake: (_, { uid, send }) => send(0, uid),
  receive(state, seen, _, { uid, send }) {
    if (seen !== uid) send(0, seen);
    if (seen > uid) state.beaten = true;
    if (seen === uid && !state.beaten) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
