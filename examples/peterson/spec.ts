import { atEnd, atMostOne, rings, spec, terminates } from "ringleader";
import peterson from "./automaton.ts";

// It needs FIFO channels: try --channels unordered.
export default spec({
  name: "peterson",
  automaton: peterson,
  scope: rings({ maxNodes: 5 }),
  properties: [
    atMostOne("at most one leader", ({ output }) => output.status === "leader"),
    atEnd("someone leads", ({ outputs }) => outputs.some(({ status }) => status === "leader")),
    terminates(),
  ],
  draw: ({ state: { mode, value } }) => ({ label: mode === "active" ? `active as ${value}` : mode }),
});
