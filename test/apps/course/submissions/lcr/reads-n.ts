// Uses the size of the ring, which it is not told.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid, n }) {
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen === uid || n === 1) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
