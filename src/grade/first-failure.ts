// A student hears of a failure as soon as one is found, while the rest is still being graded.
import type { ChunkResult } from "../check/chunk-result.ts";
import type { Assignment } from "../model/assignment.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import { describeFailure } from "./scoring.ts";

export type Listener = (result: ChunkResult) => void;

/** Calls `tell` once, with a sentence about the first failure that the student may see. */
export function onFirstFailure({ spec, hidden }: Assignment, tell: (message: string) => void): Listener {
  const visible = spec.properties.filter(
    ({ name, expectedFalse }) => !expectedFalse && !hidden.includes(name),
  );
  const names = [NO_EXCEPTION, ...visible.map(({ name }) => name)];
  let isTold = false;
  return ({ outcomes }) => {
    for (const outcome of names.map((name) => outcomes.get(name))) {
      if (isTold || outcome?.kind !== "failed") continue;
      isTold = true;
      tell(describeFailure(outcome.evidence));
    }
  };
}
