// Your automaton for the floodset assignment. The handout beside this file says what it must do.
import { synchronous } from "ringleader";

/** What one node remembers. Add whatever you need. */
type State = { known: number[]; decision: number | null };

/** What travels on a link. Any format will do. */
type Message = number[];

type Output = { known: number[]; decision: number | null };

export default synchronous<State, Message, Output>({
  start: (node) => ({ known: [Number(node.input)], decision: null }),
  msgs(_state, _port, _node) {
    // Your turn: return this round's message for the port, or null for none.
    return null;
  },
  trans(_state, _inbox, _node) {
    // Your turn: edit the state, given the message or null on each in-port.
  },
  output: ({ known, decision }) => ({ known, decision }),
});
