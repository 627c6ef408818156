// A leader election on a ring, with one bug. Press Check to find it.
// Each node passes on the uids that are larger than its own,
// and the node whose uid comes all the way round is the leader.
import { asynchronous, type Status } from "ringleader";

type State = { status: Status };

export default asynchronous<State, number>({
  start: () => ({ status: "unknown" }),

  wake(_state, node) {
    node.send(0, node.uid);
  },

  receive(state, seen, _port, node) {
    if (seen > node.uid) node.send(0, seen);
    if (seen >= node.uid) state.status = "leader";
  },

  output: ({ status }) => ({ status }),
});
