// There is no tie-break: of two nodes with equal tickets, each holds its reply back, and both wait for ever.
import { ricartAgrawala } from "./automaton.ts";
import { mutexSpec } from "./spec.ts";

export default mutexSpec(
  "ricart-agrawala-ties-wait",
  ricartAgrawala((own, other) => own.ticket <= other.ticket),
);
