import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: (state) => state.send,
  trans(state, [seen], node) {
    
    state.send = seen !== null && seen < node.uid ? seen : null;
    if (seen === node.uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
