import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  actions: { timeout: { whenIdle: true, when: (s) => s === 0, run: () => "bad" } },
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => false,
  receive: () => true,
  output: (s) => s,
});

export default spec({
  name: "idle",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { unreliable: true },
  properties: [invariant("never bad", ({ outputs }) => !outputs.includes("bad"))],
});
