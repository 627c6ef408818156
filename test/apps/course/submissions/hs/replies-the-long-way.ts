// Sends a reply onward, not back.
import { synchronous } from "ringleader";

const probes = (uid, hops) => [
  { uid, hops },
  { uid, hops },
];

// A token with no hops left is a reply.
export default synchronous({
  start: ({ uid }) => ({ reach: 1, send: probes(uid, 1), status: "unknown" }),
  msgs: ({ send }, port) => send[port],
  trans(state, inbox, { uid }) {
    state.send = [null, null];
    inbox.forEach((token, port) => {
      if (token === null) return;
      if (token.uid === uid) {
        if (token.hops > 0) state.status = "leader";
      } else if (token.hops === 0) state.send[1 - port] = token;
      else if (token.uid > uid) {
        token.hops--;
        state.send[1 - port] = token;
      }
    });
    if (inbox.every((token) => token?.uid === uid && token.hops === 0)) {
      state.reach *= 2;
      state.send = probes(uid, state.reach);
    }
  },
  output: ({ status }) => ({ status }),
});
