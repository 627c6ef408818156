// Works out its status afresh in each round.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = seen !== null && seen > uid ? seen : null;
    state.status = seen === uid ? "leader" : "unknown";
  },
  output: ({ status }) => ({ status }),
});
