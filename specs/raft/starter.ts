// Your automaton for the raft assignment. The handout beside this file says what it must do.
import { asynchronous } from "ringleader";

type Role = "follower" | "candidate" | "leader";

/** What one server remembers. Add whatever you need. */
type State = { role: Role; term: number; votedFor: number | null };

/** What travels on a link. Any format will do. */
type Message = string;

type Output = { role: Role; term: number; votedFor: number | null };

export default asynchronous<State, Message, Output, "timeout">({
  start: () => ({ role: "follower", term: 0, votedFor: null }),
  actions: {
    timeout: {
      when: (state) => state.role !== "leader",
      run(_state, _node) {
        // Your turn: stand for election, and tell the others with node.broadcast(message).
      },
    },
  },
  receive(_state, _message, _port, _node) {
    // Your turn: edit the state, and answer with node.sendTo(node.sender, message).
  },
  recover(_state, _node) {
    // Your turn: erase what is not kept on disk.
  },
  output: ({ role, term, votedFor }) => ({ role, term, votedFor }),
});
