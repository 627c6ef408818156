import { synchronous } from "ringleader";
// Works only when diam is 1. Otherwise it throws.
export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, status: "unknown" }),
  msgs: (s) => (s.status === "unknown" ? s.maxUid : null),
  trans(s, inbox, { uid, diam }) {
    if (diam > 1) throw new Error("not written yet");
    s.maxUid = Math.max(s.maxUid, ...inbox);
    s.status = s.maxUid === uid ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
