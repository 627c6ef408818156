// Takes any uid that is not smaller for its own.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen !== null && seen >= uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
