import { match } from "ts-pattern";
import type { Outcome } from "../engine/properties/outcome.ts";
import type { PropertyDefinition } from "../model/check.ts";
import { isReachability } from "../model/check.ts";
import type { Verdict } from "../model/verdict.ts";

/** The verdict on a property against which nothing was found: after a search, or after random runs. */
export type Passing = "holds" | "sampled";

/** How much was tried against a property, which decides what it means that nothing was found. */
export type Extent =
  /** Every run in the property's own scope. */
  | "whole"
  /** What the user asked for, which is less than that. */
  | "narrowed"
  /** A horizon or a budget left some runs out. */
  | "cut"
  /** Too little to say anything. */
  | "insufficient";

/** The one place where a property gets its verdict, for `check`, `fuzz` and `grade` alike. */
export function verdictOf(
  property: PropertyDefinition,
  outcome: Outcome<unknown> | undefined,
  extent: Extent,
  passing: Passing,
): Verdict {
  return match<Outcome<unknown>["kind"] | undefined, Verdict>(outcome?.kind)
    .with("failed", () => (property.expectedFalse ? "refuted" : "violated"))
    .with("reached", () => passing)
    .with("errored", () => "error")
    .with("unknown", "abandoned", "deferred", () => "inconclusive")
    .with(undefined, () => withNothingFound(property, extent, passing))
    .exhaustive();
}

/** Whether it asks for a run that shows something, as `reachable` and `falseClaim` do. */
export function needsWitness(property: PropertyDefinition): boolean {
  return property.expectedFalse || isReachability(property);
}

function withNothingFound(property: PropertyDefinition, extent: Extent, passing: Passing): Verdict {
  if (extent === "insufficient") return "inconclusive";
  if (!needsWitness(property)) return passing;
  if (extent === "whole") return "violated";
  // A false claim may well be true of the smaller networks.
  return extent === "narrowed" && !isReachability(property) ? passing : "inconclusive";
}
