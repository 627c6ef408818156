// The model of spin/traitor.pml.
import { asynchronous, cluster, invariant, type SendingNode, spec } from "ringleader";

/** `echoes` has, for each value, the nodes that have echoed it. */
type State = { echoed: boolean; echoes: number[][]; delivered: number | null };
type Message = { kind: "send" | "echo"; value: number };

const SOURCE = 1;

function count(state: State, value: number, from: number, n: number) {
  state.echoes[value] = [...new Set([...state.echoes[value], from])].sort((a, b) => a - b);
  if (2 * state.echoes[value].length > n + 1) state.delivered ??= value;
}

function echo(state: State, value: number, { uid, n, broadcast }: SendingNode<Message>) {
  state.echoed = true;
  broadcast({ kind: "echo", value });
  count(state, value, uid, n);
}

const automaton = asynchronous<State, Message, number | null>({
  start: () => ({ echoed: false, echoes: [[], []], delivered: null }),
  actions: {
    begin: {
      when: ({ echoed }, { uid }) => uid === SOURCE && !echoed,
      run(state, node) {
        node.broadcast({ kind: "send", value: 0 });
        echo(state, 0, node);
      },
    },
  },
  receive(state, { kind, value }, _port, node) {
    if (kind === "echo") count(state, value, node.sender, node.n);
    else if (node.sender === SOURCE && !state.echoed) echo(state, value, node);
  },
  output: ({ delivered }) => delivered,
});

export function traitor(nodes: number) {
  return spec({
    name: "traitor",
    automaton,
    scope: cluster(nodes),
    environment: { byzantine: 1 },
    lies: () => (["send", "echo"] as const).flatMap((kind) => [0, 1].map((value) => ({ kind, value }))),
    properties: [invariant("consistency", ({ outputs }) => !(outputs.includes(0) && outputs.includes(1)))],
  });
}

export default traitor(4);
