// Right: violated. Only one outcome of the receipt ignores "x"; the other leaves `within`, where states are still judged.
import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  receive: (s, _m, _port, { choose }) => choose([s, "bad"]),
  output: (s) => s,
});

export default spec({
  name: "dead-choose-within",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  within: ({ outputs }) => !outputs.includes("bad"),
  properties: [invariant("never bad", ({ outputs }) => !outputs.includes("bad"))],
});
