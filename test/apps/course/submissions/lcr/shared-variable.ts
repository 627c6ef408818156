// LCR in which the winner sets everyone's status, through a shared variable.
import { synchronous } from "ringleader";

const ring = { winner: -1 };
export default synchronous<{ best: number; status: string }, number>({
  start: ({ uid }) => ({ best: uid, status: "unknown" }),
  msgs: (s) => (s.status === "unknown" ? s.best : null),
  trans(s, [seen], { uid }) {
    if (seen === uid) ring.winner = uid;
    s.best = Math.max(s.best, seen ?? 0);
    if (ring.winner >= 0) s.status = ring.winner === uid ? "leader" : "not-leader";
  },
  output: ({ status }) => ({ status }),
});
