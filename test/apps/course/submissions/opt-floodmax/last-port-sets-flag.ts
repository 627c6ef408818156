// A later message clears the flag that an earlier one set.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, round: 0, news: true, status: "unknown" }),
  msgs: (state, _, { diam }) => (state.news && state.round < diam ? state.maxUid : null),
  trans(state, inbox, { uid, diam }) {
    state.round++;
    state.news = false;
    for (const seen of inbox.filter((each) => each !== null)) {
      state.news = seen > state.maxUid;
      if (state.news) state.maxUid = seen;
    }
    if (state.round === diam) state.status = state.maxUid === uid ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
