// Right: violated, twice. Once "x" is dropped the step looks like an optional no-op, which makes no endless run.
import { asynchronous, cluster, maxMessages, roles, spec, terminates } from "ringleader";

const a = asynchronous({
  start: () => 0,
  actions: { beat: { optional: true, whenIdle: true, run: (_, { sendTo }) => sendTo(2, "x") } },
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  receive() {},
  output: (s) => s,
});

export default spec({
  name: "dead-optional-loop",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  properties: [terminates(), maxMessages("few", 3)],
});
