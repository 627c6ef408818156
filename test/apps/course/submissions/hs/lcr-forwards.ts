// Plain LCR, sending on port 1.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }, port) => (port === 1 ? send : null),
  trans(state, [seen], { uid }) {
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
