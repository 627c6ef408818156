// Right: each of the four is violated, by the ignored message alone.
import { asynchronous, cluster, everyNodeStep, invariant, roles, spec, step } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => 0,
  receive() {},
  output: (s) => s,
});

export default spec({
  name: "dead-seen-by-properties",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  history: { start: 0, record: (count, _before, _after, { received }) => count + received.length },
  properties: [
    invariant("channels", ({ channels }) => channels.every(({ messages }) => messages.length === 0)),
    everyNodeStep("traffic", (_before, _after, { received }) => received.length === 0),
    step("progress", (before, after) => before.nodes[0].awake !== after.nodes[0].awake),
    invariant("history", ({ history }) => history === 0),
  ],
});
