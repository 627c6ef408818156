import { asynchronous, cluster, eventuallyAlways, roles, spec } from "ringleader";

const a = asynchronous({
  start: () => 0,
  wake: (_, { sendTo }) => sendTo(2, "x"),
  receive() {},
  output: (s) => s,
});
const b = asynchronous({
  start: () => false,
  actions: { finish: { when: (busy) => busy, run: () => false } },
  receive: () => true,
  output: (s) => s,
});

export default spec({
  name: "endless-duplicates",
  automaton: roles({ a, b }),
  scope: cluster({ a: 1, b: 1 }),
  environment: { unreliable: true },
  properties: [eventuallyAlways("calm", ({ outputs }) => !outputs[1])],
});
