// Compiled, not run: each @ts-expect-error fails the compilation if the line below it type-checks.
import {
  asynchronous,
  cluster,
  everyNode,
  everyNodeStep,
  invariant,
  linearizable,
  machine,
  type NodeOf,
  roles,
  spec,
  step,
  synchronous,
  type ViewOf,
} from "ringleader";
import { match } from "ts-pattern";

type Message = { kind: "get" } | { kind: "value"; bit: 0 | 1 };
type Call = { kind: "read" } | { kind: "write"; bit: 0 | 1 };
type Client = { operations: { call: Call; result?: number }[] };

const client = asynchronous<Client, Message, { calls: number }, "ask">({
  start: () => ({ operations: [] }),
  actions: {
    ask: {
      // @ts-expect-error no such field
      when: (state) => state.bit === 0,
      run(_, node) {
        node.broadcast({ kind: "get" });
        // @ts-expect-error no such kind
        node.broadcast({ kind: "got" });
        // @ts-expect-error this kind needs a bit
        node.sendTo(1, { kind: "value" });
        // @ts-expect-error only a receipt has a sender
        node.sender;
      },
    },
  },
  receive(_state, message) {
    match(message)
      .with({ kind: "value" }, () => {})
      // @ts-expect-error "get" is not handled
      .exhaustive();
  },
  output: ({ operations }) => ({ calls: operations.length }),
});

const server = asynchronous<{ bit: 0 | 1 }, Message, { bit: number }, never>({
  start: () => ({ bit: 0 }),
  accepts({ bit }, message, node) {
    // @ts-expect-error it may only read
    node.broadcast(message);
    return message.kind === "get" && node.sender > bit;
  },
  receive: ({ bit }, _message, _port, { sender, sendTo }) => sendTo(sender, { kind: "value", bit }),
  // @ts-expect-error not a state
  recover: () => ({ bit: 2 }),
  output: ({ bit }) => ({ bit }),
});

asynchronous<number, Message, number, "tick">({
  start: () => 0,
  // @ts-expect-error not one of its actions
  actions: { tock: { run: () => 1 } },
  receive() {},
  output: (count) => count,
});

const both = roles({ client, server });

const bitOf = (node: NodeOf<ViewOf<typeof both>>) => (node.role === "server" ? node.state.bit : null);

spec({
  name: "roles",
  automaton: both,
  scope: cluster({ client: 1, server: 2 }),
  lies: () => [{ kind: "get" }, { kind: "value", bit: 1 }],
  history: {
    start: { asked: 0 },
    record(history, _, after, { action, sent }) {
      if (action === "ask" && after.role === "client") history.asked = after.state.operations.length;
      // @ts-expect-error no such action
      if (action === "asks") history.asked++;
      // @ts-expect-error no such field
      history.told = sent.length;
    },
  },
  within: ({ history, nodes }) => history.asked < 3 && nodes.every((node) => bitOf(node) !== 1),
  properties: [
    everyNode("state", (node) => node.role === "client" || node.state.bit === 0),
    everyNode("output", (node) => node.role === "server" || node.output.calls < 2),
    step("history", (before, after) => before.history.asked <= after.history.asked),
    everyNodeStep("action", (_before, _after, { action }) => action !== "ask"),
    linearizable("register", {
      start: 0,
      operations: (node) => (node.role === "client" ? node.state.operations : []),
      apply: (bit, call) => (call.kind === "read" ? [bit, bit] : [call.bit, 0]),
    }),
    linearizable("wrong call", {
      start: 0,
      operations: (node) => (node.role === "client" ? node.state.operations : []),
      // @ts-expect-error a read has no bit
      apply: (_, call) => [call.bit, 0],
    }),
    linearizable("wrong result", {
      start: 0,
      operations: (node) => (node.role === "client" ? node.state.operations : []),
      // @ts-expect-error results are numbers
      apply: (bit) => [bit, "ok"],
    }),
    // @ts-expect-error only a server has a bit
    everyNode("either", ({ state }) => state.bit === 0),
    // @ts-expect-error no such role
    everyNode("role", ({ role }) => role === "servant"),
    // @ts-expect-error no such role
    invariant("roles", ({ roles }) => roles[0] === "servant"),
    // @ts-expect-error no such action
    everyNodeStep("typo", (_before, _after, { action }) => action !== "asks"),
    // @ts-expect-error no such kind
    everyNodeStep("kind", (_before, _after, { sent }) => sent[0].message.kind === "got"),
    // @ts-expect-error no such field
    invariant("field", ({ history }) => history.told === 0),
  ],
});

const voter = synchronous<number, 0 | 1, number>({
  start: () => 0,
  msgs: () => 1,
  trans() {},
  output: (count) => count,
});

spec({
  name: "roles in rounds",
  automaton: roles({ voter }),
  lies: () => [0, 1],
  // @ts-expect-error the spec keeps no history
  properties: [invariant("history", ({ history }) => history === 0)],
});

// @ts-expect-error not a message
spec({ name: "wrong lie", automaton: voter, lies: () => [0, 2], properties: [] });

// @ts-expect-error no such kind
spec({ name: "wrong kind", automaton: both, lies: () => [{ kind: "got" }], properties: [] });

// @ts-expect-error a machine has no role
roles({ clock: machine({ start: () => [0], next: () => [] }) });

spec({
  name: "inferred actions",
  automaton: asynchronous({
    start: () => ({ ticks: 0 }),
    actions: { tick: { run: ({ ticks }) => ({ ticks: ticks + 1 }) } },
    receive() {},
    output: ({ ticks }) => ticks,
  }),
  properties: [
    everyNodeStep("name", (_before, _after, { action }) => action === "tick"),
    // @ts-expect-error no such action
    everyNodeStep("typo", (_before, _after, { action }) => action === "tock"),
  ],
});
