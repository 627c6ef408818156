// Right: violated. Each pass uncovers one more level, so 50 levels take 51 passes.
import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  actions: {
    tick: {
      when: (s) => s < 150 && s % 3 < 2,
      run(s, { sendTo }) {
        if (s % 3 === 0) sendTo(2, s + 2);
        return s + 1;
      },
    },
  },
  receive: (s, m) => (s === m ? s + 1 : s),
  output: (s) => s,
});

export default spec({
  name: "dead-many-passes",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  properties: [invariant("stops short", ({ outputs }) => outputs[1] < 150)],
});
