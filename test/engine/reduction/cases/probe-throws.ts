// Right: holds. No run brings "x" to state 1, so what a probe throws there must not be reported.
import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  actions: { close: { whenIdle: true, when: (s) => s === 0, run: () => 1 } },
  receive(s) {
    if (s === 1) throw new Error("closed");
  },
  output: (s) => s,
});

export default spec({
  name: "dead-probe-throws",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  properties: [invariant("never bad", ({ outputs }) => !outputs.includes("bad"))],
});
