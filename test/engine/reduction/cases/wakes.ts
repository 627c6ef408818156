// Right: violated. The receipt leaves the state alone, but wakes b without running its `wake`.
import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => "bare",
  wake: () => "ready",
  actions: { work: { when: (s) => s === "bare", run: () => "bad" } },
  receive() {},
  output: (s) => s,
});

export default spec({
  name: "dead-wakes",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { anyInitiators: true },
  properties: [invariant("never bad", ({ outputs }) => !outputs.includes("bad"))],
});
