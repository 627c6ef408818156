// Plain LCR, sending on port 0.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }, port) => (port === 0 ? send : null),
  trans(state, [, seen], { uid }) {
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
