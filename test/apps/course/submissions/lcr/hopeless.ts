import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: (s) => s.send,
  trans(s, [m], { uid }) {
    s.send = null;
    if (m === null) return;
    if (uid === 2) s.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
