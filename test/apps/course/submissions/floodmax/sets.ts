// Floods the Set of all uids seen, and stops counting when it has decided.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid, diam }) => ({ seen: new Set([uid]), left: diam }),
  msgs: ({ seen, left }) => (left > 0 ? seen : undefined),
  trans(state, inbox) {
    state.left = Math.max(0, state.left - 1);
    for (const uids of inbox) for (const uid of uids ?? []) state.seen.add(uid);
  },
  output({ seen, left }, { uid }) {
    const maxUid = Math.max(...seen);
    return { maxUid, status: left > 0 ? "unknown" : maxUid === uid ? "leader" : "not-leader" };
  },
});
