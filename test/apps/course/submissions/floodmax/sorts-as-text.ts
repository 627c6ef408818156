// Finds the largest with sort(), which puts 10 before 9.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, round: 0, status: "unknown" }),
  msgs: (state, _, { diam }) => (state.round < diam ? state.maxUid : null),
  trans(state, inbox, { uid, diam }) {
    state.round++;
    state.maxUid = [state.maxUid, ...inbox.filter((seen) => seen !== null)].sort().at(-1);
    if (state.round === diam) state.status = state.maxUid === uid ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
