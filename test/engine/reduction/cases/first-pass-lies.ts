// Right: holds. A first pass that drops "x" ends in state 1, or counts for ever: neither may be reported or waited for.
import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  wake(_, { sendTo }) {
    sendTo(2, "y");
    sendTo(2, "x");
    sendTo(2, "z");
  },
  actions: { count: { when: (s) => s >= 10, run: (s) => s + 1 } },
  receive: (s, m) =>
    s === 0 && m === "y"
      ? 1
      : s === 1 && m === "x"
        ? 2
        : s === 1 && m === "z"
          ? 10
          : s === 0 && m === "z"
            ? 3
            : s,
  output: (s) => s,
});

export default spec({
  name: "dead-first-pass-lies",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  properties: [invariant("z never overtakes x", ({ outputs }) => outputs[1] !== 10)],
});
