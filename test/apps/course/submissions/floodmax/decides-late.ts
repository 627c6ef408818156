// Decides one round too late.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, round: 0, status: "unknown" }),
  msgs: (state, _, { diam }) => (state.round < diam ? state.maxUid : null),
  trans(state, inbox, { uid, diam }) {
    state.round++;
    for (const seen of inbox) if (seen !== null && seen > state.maxUid) state.maxUid = seen;
    if (state.round === diam + 1) state.status = state.maxUid === uid ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
