// Plain LCR, sending on port 1, with a round counter that makes every step a new one.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown", round: 0 }),
  msgs: ({ send }, port) => (port === 1 ? send : null),
  trans(state, [seen], { uid }) {
    state.round++;
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
