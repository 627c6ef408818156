// Itai and Rodeh's election on an anonymous one-way ring of known size. Each active node draws a ticket and sends
// it round. A larger ticket makes a node passive, and nodes that tie draw again. FIFO channels keep the draws
// apart, so there are no round numbers, and finitely many states.
import { asynchronous, type SendingNode, type Status } from "ringleader";

type State = { status: Status; ticket: number };
type Message = { ticket: number; hops: number; tied: boolean };

export default asynchronous<State, Message, { status: Status }>({
  start: () => ({ status: "unknown", ticket: 0 }),
  wake: draw,
  receive(state, { ticket, hops, tied }, _, node) {
    const isActive = state.status === "unknown";
    if (isActive && hops === node.n) {
      if (tied) draw(state, node);
      else state.status = "leader";
    } else if (state.status === "not-leader" || (isActive && ticket >= state.ticket)) {
      node.send(0, { ticket, hops: hops + 1, tied: tied || (isActive && ticket === state.ticket) });
      if (ticket > state.ticket) state.status = "not-leader";
    }
  },
  output: ({ status }) => ({ status }),
});

function draw(state: State, { choose, send }: SendingNode<Message>): void {
  state.ticket = choose([1, 2], "its ticket");
  send(0, { ticket: state.ticket, hops: 1, tied: false });
}
