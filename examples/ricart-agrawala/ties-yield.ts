// There is no tie-break: of two nodes with equal tickets, each lets the other go first, and both enter.
import { ricartAgrawala } from "./automaton.ts";
import { mutexSpec } from "./spec.ts";

export default mutexSpec(
  "ricart-agrawala-ties-yield",
  ricartAgrawala((own, other) => own.ticket < other.ticket),
);
