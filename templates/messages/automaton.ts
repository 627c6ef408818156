// Nodes wake and messages arrive in any order.
// Here each node pings its neighbours, and counts their answers.
import { asynchronous } from "ringleader";

type State = { waiting: number };
type Message = "ping" | "pong";

export default asynchronous<State, Message>({
  start: () => ({ waiting: 0 }),

  wake(state, node) {
    state.waiting = node.outDegree;
    node.broadcast("ping");
  },

  receive(state, message, port, node) {
    if (message === "ping") node.send(port, "pong");
    else state.waiting -= 1;
  },

  output: ({ waiting }) => ({ waiting }),
});
