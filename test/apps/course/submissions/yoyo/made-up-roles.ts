// Echo with extinction, which has no iterations. Its roles are the first ones, and once more for the leader.
import { asynchronous } from "ringleader";

type State = { best: number; parent: number; heard: number; first: (number | null)[]; status: string };
export default asynchronous<State, number | "done">({
  start: ({ uid, outDegree }) => ({
    best: uid,
    parent: -1,
    heard: 0,
    first: Array(outDegree).fill(null),
    status: outDegree ? "unknown" : "leader",
  }),
  wake: (_, { uid, broadcast }) => broadcast(uid),
  receive(s, m, port, { outDegree, send, broadcast }) {
    if (m === "done") {
      if (s.status === "unknown") {
        s.status = "not-leader";
        broadcast("done");
      }
      return;
    }
    s.first[port] ??= m;
    if (m > s.best) return;
    if (m < s.best) {
      Object.assign(s, { best: m, parent: port, heard: 0 });
      for (let p = 0; p < outDegree; p++) if (p !== port) send(p, m);
    }
    if (++s.heard < outDegree) return;
    if (s.parent >= 0) send(s.parent, m);
    else {
      s.status = "leader";
      broadcast("done");
    }
  },
  output({ status, first }, { uid }) {
    const below = first.filter((other) => other !== null && other < uid).length;
    const role = below === 0 ? "source" : below === first.length ? "sink" : "internal";
    return { status, roles: status === "leader" && first.length ? [role, role] : [role] };
  },
});
