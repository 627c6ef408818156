// Counts rounds for ever.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown", round: 0 }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.round++;
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
