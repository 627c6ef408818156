// Goes on sending after it has decided.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, round: 0, status: "unknown" }),
  msgs: ({ maxUid }) => maxUid,
  trans(state, inbox, { uid, diam }) {
    state.round++;
    for (const seen of inbox) if (seen !== null && seen > state.maxUid) state.maxUid = seen;
    if (state.round === diam) state.status = state.maxUid === uid ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
