// Plain LCR with a round counter and a record of its last eight messages.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, recent: [], status: "unknown", round: 0 }),
  msgs: ({ send }, port) => (port === 0 ? send : null),
  trans(state, [, seen], { uid }) {
    state.round++;
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
    if (seen !== null) state.recent = [...state.recent.slice(-7), { seen, round: state.round }];
  },
  output: ({ status }) => ({ status }),
});
