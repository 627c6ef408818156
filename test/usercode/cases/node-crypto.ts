import { randomInt } from "node:crypto";
import { asynchronous, everyNodeAtEnd, rings, spec } from "ringleader";

const a = asynchronous({
  start: () => ({ heard: false }),
  wake(_s, { send }) {
    if (randomInt(1000) > 0) send(0, "hi");
  },
  receive(s) {
    s.heard = true;
  },
  output: (s) => s,
});
export default spec({
  name: "rnd",
  automaton: a,
  scope: rings({ maxNodes: 3 }),
  properties: [everyNodeAtEnd("all hear", ({ output }) => output.heard)],
});
