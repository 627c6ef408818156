import type { PropertyDefinition } from "../../model/check.ts";
import type { Subject } from "../../properties/subject.ts";
import type { Trace } from "../../semantics/moves.ts";
import { Culprit } from "./culprit.ts";
import type { Minimized } from "./minimize.ts";
import { Shrinker } from "./shrinker.ts";

/** Cuts a run down on its own network, for when a search for the shortest is too large. */
export function shortenRun(
  subject: Subject,
  trace: Trace,
  property: PropertyDefinition | undefined,
): Minimized {
  const bounds = { minNodes: trace.network.n, givens: { root: false } };
  const shrinker = new Shrinker(subject, new Culprit(subject, property), bounds);
  shrinker.adopt(trace);
  const settled = shrinker.shrink(false);
  return { trace: shrinker.best, minimality: settled ? "local" : "unfinished", shortest: false };
}
