// Compiled, not run: each @ts-expect-error fails the compilation if the line below it type-checks.
import {
  allOf,
  asynchronous,
  atEnd,
  atMostOne,
  everyNode,
  everyNodeStep,
  falseClaim,
  invariant,
  machine,
  maxMessages,
  rings,
  simulates,
  spec,
  step,
  synchronous,
  terminates,
} from "ringleader";

type State = { send: number | null; status: "unknown" | "leader" };

const stated = synchronous<State, number>({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: (state) => state.send,
  trans(state, [seen], { uid }) {
    state.send = seen != null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});

const inferred = synchronous({
  start: ({ uid }) => ({ best: uid }),
  msgs: (state) => String(state.best),
  trans: (state, inbox) => ({ best: state.best + (inbox[0]?.length ?? 0) }),
  output: (state) => ({ digits: [state.best] }),
});

spec({
  name: "two type arguments",
  automaton: stated,
  scope: rings({ maxNodes: 7 }),
  draw: ({ state, output }) => ({ label: `${output.status} ${state.send?.toFixed()}` }),
  properties: [
    invariant("outputs", ({ outputs }) => outputs.filter((o) => o.status === "leader").length <= 1),
    atEnd("network", ({ outputs, network }) => outputs[network.uids.indexOf(1)]?.status === "leader"),
    invariant("messages", ({ channels }) => channels.every(({ messages }) => messages.every((m) => m > 0))),
    step("states", (before, after) => (before.states[0].send ?? 0) <= (after.states[0].send ?? 0)),
    atMostOne("node", ({ state }) => state.send === 1),
    everyNodeStep("traffic", (_, after, { sent }) => sent.every(({ message }) => message >= after.uid)),
    falseClaim(invariant("wrapped", ({ states }) => states[0].send === 1)),
    allOf("nested", [everyNode("part", ({ state }) => state.send === 1), terminates()]),
    simulates("other", inferred, { everyNode: (own, other) => own.state.send === other.state.best }),
    maxMessages("bound", ({ n }) => n * n),
    terminates(),
    // @ts-expect-error no such status
    invariant("typo", ({ outputs }) => outputs[0].status === "leeder"),
    // @ts-expect-error no such field
    invariant("field", ({ states }) => states[0].sent === 1),
    // @ts-expect-error messages are numbers
    invariant("message", ({ channels }) => channels[0].messages[0] === "1"),
    // @ts-expect-error not a boolean
    invariant("result", ({ states }) => states.length),
  ],
});

spec({
  name: "no type arguments",
  automaton: inferred,
  properties: [
    everyNode("output", ({ output }) => output.digits[0] > 0),
    invariant("message", ({ channels }) => channels[0].messages[0].startsWith("1")),
    // @ts-expect-error the output has no such field
    everyNode("field", ({ output }) => output.best > 0),
  ],
  draw: [
    ({ state, output }) => ({ shape: state.best > output.digits[0] ? "square" : "circle", links: ["in"] }),
    // @ts-expect-error the state has no such field
    ({ state }) => ({ label: state.digits }),
    // @ts-expect-error no such shape
    () => ({ shape: "star" }),
  ],
});

spec({
  name: "three type arguments",
  automaton: asynchronous<{ seen: Set<number> }, number, number>({
    start: ({ choose }) => ({ seen: new Set([choose([1, 2])]) }),
    // @ts-expect-error messages are numbers
    wake: (_, { send }) => send(0, "one"),
    receive(state, message) {
      state.seen.add(message);
    },
    output: ({ seen }) => seen.size,
  }),
  properties: [invariant("output", ({ outputs }) => outputs[0] + 1 > 0)],
});

spec({
  name: "machine",
  automaton: machine<{ count: number }>({
    start: () => [{ count: 0 }],
    *next({ count }) {
      if (count < 3) yield ["tick", { count: count + 1 }];
    },
  }),
  properties: [
    invariant("state", ({ state, network }) => state.count <= network.n + 2),
    terminates(),
    // @ts-expect-error a machine has no outputs
    invariant("outputs", ({ outputs }) => outputs.length > 0),
  ],
});
