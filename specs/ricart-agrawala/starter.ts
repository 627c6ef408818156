// Your automaton for the ricart-agrawala assignment. The handout beside this file says what it must do.
import { asynchronous } from "ringleader";

type Phase = "outside" | "waiting" | "inside";

/** What one node remembers. Add whatever you need. */
type State = { phase: Phase; ticket: number };

/** What travels on a link. Any format will do. */
type Message = string;

type Output = { phase: Phase; ticket: number };

export default asynchronous<State, Message, Output, "ask" | "leave">({
  start: () => ({ phase: "outside", ticket: 0 }),
  actions: {
    ask: {
      optional: true,
      when: (state) => state.phase === "outside",
      run(state, _node) {
        state.phase = "waiting";
        // Your turn: take a ticket, and tell the others with node.broadcast(message).
      },
    },
    leave: {
      when: (state) => state.phase === "inside",
      run(state, _node) {
        state.phase = "outside";
        // Your turn: answer those who are waiting, with node.sendTo(uid, message).
      },
    },
  },
  receive(_state, _message, _port, _node) {
    // Your turn: edit the state, and send what follows from this message. It came from node.sender.
  },
  output: ({ phase, ticket }) => ({ phase, ticket }),
});
