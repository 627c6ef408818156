// Keeps the largest uid seen in a variable that all nodes would share.
import { synchronous } from "ringleader";

let largest = 0;

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    largest = Math.max(largest, uid);
    state.send = seen !== null && seen > largest ? seen : null;
    largest = Math.max(largest, seen ?? 0);
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
