// One alternating bit stands in for the sequence number. That is enough on a channel that keeps order, but here a
// late copy of the first item passes for the third.
import { stopAndWait } from "./automaton.ts";
import { stopAndWaitSpec } from "./spec.ts";

export default stopAndWaitSpec(
  "stop-and-wait-alternating-bit",
  stopAndWait((place) => place % 2),
);
