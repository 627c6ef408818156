// Takes eight rounds without a larger uid for a win.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, unbeaten: 0, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = seen !== null && seen > uid ? seen : null;
    if (state.send !== null) state.unbeaten = -1;
    if (state.unbeaten >= 0 && state.unbeaten < 8) state.unbeaten++;
    if (seen === uid || state.unbeaten === 8) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
