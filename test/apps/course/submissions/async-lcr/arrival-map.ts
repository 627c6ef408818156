// Numbers its messages in a Map, and passes on only record uids.
import { asynchronous } from "ringleader";

export default asynchronous({
  start: () => ({ heard: new Map(), status: "unknown" }),
  wake: (_, { uid, send }) => send(0, uid),
  receive(state, seen, _, { uid, send }) {
    if (seen > Math.max(uid, ...state.heard.keys())) send(0, seen);
    state.heard.set(seen, state.heard.size);
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
