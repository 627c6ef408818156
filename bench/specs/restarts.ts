// The model of spin/restarts.pml.
import { asynchronous, cluster, invariant, spec } from "ringleader";

type State = { begun: boolean; has: boolean; acked: number[] };
type Message = "data" | "done" | "ack" | "hello";

const automaton = asynchronous<State, Message, boolean>({
  start: () => ({ begun: false, has: false, acked: [] }),
  actions: {
    begin: {
      when: ({ begun }, { uid }) => uid === 1 && !begun,
      run(state, { broadcast }) {
        state.begun = true;
        broadcast("data");
        broadcast("done");
      },
    },
  },
  receive(state, message, _port, { sender, sendTo }) {
    if (message === "data") state.has = true;
    if (message === "done" && state.has) sendTo(sender, "ack");
    if (message === "ack") state.acked = [...new Set([...state.acked, sender])].sort((a, b) => a - b);
    if (message === "hello" && state.begun) {
      sendTo(sender, "data");
      sendTo(sender, "done");
    }
  },
  recover(state, { broadcast }) {
    state.has = false;
    state.acked = [];
    broadcast("hello");
  },
  output: ({ has }) => has,
});

export function restarting(nodes: number, crashes: number, restarts: number) {
  return spec({
    name: "restarts",
    automaton,
    scope: cluster(nodes),
    environment: { crashes, restarts },
    properties: [
      invariant(
        "data comes from the source",
        ({ states, outputs }) => states[0].begun || !outputs.includes(true),
      ),
    ],
  });
}

export default restarting(3, 1, 1);
