// Your automaton for the echo assignment. The handout beside this file says what it must do.
import { asynchronous } from "ringleader";

/** What one node remembers. Add whatever you need. */
type State = { parent: number | null; size: number | null };

/** What travels on a link. Any format will do. */
type Message = string;

type Output = { parent: number | null; size: number | null };

export default asynchronous<State, Message, Output>({
  start: () => ({ parent: null, size: null }),
  wake(_state, _node) {
    // Your turn: if node.isRoot, start the wave, with node.send(port, message).
  },
  receive(_state, _message, _port, _node) {
    // Your turn: edit the state, and send what follows from this message.
  },
  output: ({ parent, size }) => ({ parent, size }),
});
