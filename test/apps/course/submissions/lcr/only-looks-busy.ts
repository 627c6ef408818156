// Sends once and concedes, to collect the points for safety.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = null;
    if (seen !== null) state.status = seen === uid ? "leader" : "not-leader";
  },
  output: ({ status }) => ({ status }),
});
