import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, 0),
  receive(s, m, _port, { sendTo }) {
    sendTo(2, m + 1);
    return m === 1 ? "bad" : s;
  },
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  receive(_, m, _port, { sendTo }) {
    sendTo(1, m + 1);
    sendTo(2, m + 1);
  },
  output: (s) => s,
});

export default spec({
  name: "closure-diverges",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { unreliable: true },
  properties: [invariant("never bad", ({ outputs }) => !outputs.includes("bad"))],
});
