// Returns new states, and announces the result with the message false.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) => [uid, "unknown"],
  msgs: ([send]) => send,
  trans([, status], [seen], { uid }) {
    if (seen === null || status === "leader") return [null, status];
    if (seen === false) return [false, "not-leader"];
    if (seen === uid) return [false, "leader"];
    return [seen > uid ? seen : undefined, status];
  },
  output: ([, status], { uid }) => ({ status, uid }),
});
