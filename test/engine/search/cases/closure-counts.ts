import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  receive: (_, _m, _port, { sendTo }) => sendTo(1, "paid"),
  output: (s) => s,
});

export default spec({
  name: "closure-counts",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { unreliable: true },
  history: {
    start: 0,
    record: (n, _before, _after, { sent }) =>
      Math.min(2, n + sent.filter(({ message }) => message === "paid").length),
  },
  properties: [invariant("paid once", ({ history }) => history <= 1)],
});
