// Another algorithm: every uid goes all the way round.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, best: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = seen === uid ? null : seen;
    state.best = Math.max(state.best, seen ?? uid);
    if (seen === uid && state.best === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
