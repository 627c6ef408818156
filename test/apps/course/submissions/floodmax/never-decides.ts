// Floods, and leaves it at that.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, round: 0, status: "unknown" }),
  msgs: (state, _, { diam }) => (state.round < diam ? state.maxUid : null),
  trans(state, inbox) {
    state.round++;
    for (const seen of inbox) if (seen !== null && seen > state.maxUid) state.maxUid = seen;
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
