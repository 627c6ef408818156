import { alwaysReachable, asynchronous, atEnd, cluster, eventually, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => false,
  receive: () => true,
  output: (s) => s,
});

export default spec({
  name: "no-retry",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { unreliable: true },
  properties: [
    eventually("eventually", ({ outputs }) => outputs[1]),
    atEnd("at end", ({ outputs }) => outputs[1]),
    alwaysReachable("reachable", ({ outputs }) => outputs[1]),
  ],
});
