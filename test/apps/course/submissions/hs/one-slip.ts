import { type Status, synchronous } from "ringleader";

type Message = { uid: number; out: boolean; hops: number };
type State = { status: Status; phase: number; back: number; outbox: (Message | null)[] };
type Output = { status: Status };

export default synchronous<State, Message, Output>({
  start: (node) => ({
    status: "unknown",
    phase: 0,
    back: 0,
    outbox: [
      { uid: node.uid, out: true, hops: 1 },
      { uid: node.uid, out: true, hops: 1 },
    ],
  }),
  msgs(state, port) {
    return state.outbox[port];
  },
  trans(state, inbox, node) {
    state.outbox = [null, null];
    for (let port = 0; port < 2; port++) {
      const m = inbox[port];
      if (m === null) continue;
      const other = 1 - port;
      if (m.out) {
        if (m.uid === node.uid) state.status = "leader";
        else if (m.uid > node.uid) {
          m.hops -= 1;
          if (m.hops > 0) state.outbox[other] = m;
          else state.outbox[port] = { uid: m.uid, out: false, hops: 0 };
        }
      } else if (m.uid !== node.uid) state.outbox[other] = m;
      else state.back += 1;
    }
    if (state.back === 2) {
      state.back = 0;
      state.phase += 1;
      const t = { uid: node.uid, out: true, hops: 2 ^ state.phase };
      state.outbox = [t, t];
    }
  },
  output: ({ status }) => ({ status }),
});
