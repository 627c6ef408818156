// Forgets that a round may bring nothing.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: { uid }, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = seen.uid > uid ? seen : null;
    if (seen.uid === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
