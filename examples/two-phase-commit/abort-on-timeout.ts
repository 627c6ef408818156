// A participant aborts on a timeout even after voting yes. However long it waits, the coordinator may have committed.
import { twoPhaseCommit } from "./automaton.ts";
import { commitSpec } from "./spec.ts";

export default commitSpec(
  "two-phase-commit-abort-on-timeout",
  twoPhaseCommit(() => true),
);
