import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: (s) => s.send,
  trans(s, [m], { uid }) {
    s.send = null;
    if (m === null) return;
    if (m === 999) {
      if (s.status !== "leader") {
        s.status = "not-leader";
        s.send = m;
      }
    } else if (m > uid) s.send = m;
    else if (m === uid) {
      s.status = "leader";
      s.send = 999;
    }
  },
  output: ({ status }) => ({ status }),
});
