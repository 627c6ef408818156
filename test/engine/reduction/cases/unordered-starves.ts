// Right: violated (with --max-states; the states are endless). Dead "x"s keep the channel served while "go" waits for ever.
import { asynchronous, cluster, eventually, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "go"),
  actions: { beat: { run: (_, { sendTo }) => sendTo(2, "x") } },
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => false,
  receive: (heard, m) => heard || m === "go",
  output: (s) => s,
});

export default spec({
  name: "dead-unordered-starves",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { unordered: true },
  properties: [eventually("heard", ({ outputs }) => outputs[1])],
});
