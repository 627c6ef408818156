import { synchronous } from "ringleader";
// Not HS: one look at both neighbours, then plain LCR among local maxima. Still Theta(n^2): about n^2/4.
export default synchronous({
  start: ({ uid }) => ({ first: true, send: uid, status: "unknown" }),
  msgs: (s, p) => (s.first || p === 1 ? s.send : null),
  trans(s, [m, right], { uid }) {
    s.send = null;
    if (s.first) {
      s.first = false;
      if (m < uid && right < uid) s.send = uid;
    } else if (m === uid) s.status = "leader";
    else if (m !== null && m > uid) s.send = m;
  },
  output: ({ status }) => ({ status }),
});
