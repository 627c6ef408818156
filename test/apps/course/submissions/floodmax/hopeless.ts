import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ maxUid: uid, status: "unknown" }),
  msgs: (s) => (s.status === "unknown" ? s.maxUid : null),
  trans(s, inbox, { uid }) {
    if (s.status === "unknown") s.status = inbox.every((m) => m < uid) ? "leader" : "not-leader";
  },
  output: ({ status, maxUid }) => ({ status, maxUid }),
});
