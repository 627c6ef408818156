// A read returns the newest copy without storing it. During a write, a later read can then return an older value.
import { abd } from "./automaton.ts";
import { registerSpec } from "./spec.ts";

export default registerSpec("abd-no-write-back", abd({ writesBack: false }));
