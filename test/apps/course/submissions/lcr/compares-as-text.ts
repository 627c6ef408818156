// Sends uids as strings, among which "9" beats "10".
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => ({ send: String(uid), status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = seen !== null && seen > String(uid) ? seen : null;
    if (seen === String(uid)) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
