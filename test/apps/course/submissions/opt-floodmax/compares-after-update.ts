// Looks for news once it has taken the news in.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, round: 0, news: true, status: "unknown" }),
  msgs: (state, _, { diam }) => (state.news && state.round < diam ? state.maxUid : null),
  trans(state, inbox, { uid, diam }) {
    state.round++;
    for (const seen of inbox) if (seen !== null && seen > state.maxUid) state.maxUid = seen;
    state.news = inbox.some((seen) => seen > state.maxUid);
    if (state.round === diam) state.status = state.maxUid === uid ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
