import { LimitReached } from "../../base/errors.ts";
import type { Topology } from "../../network/network.ts";
import type { Subject } from "../../properties/subject.ts";
import type { Trace } from "../../semantics/moves.ts";
import type { Culprit } from "./culprit.ts";
import { labelCost } from "./cuts.ts";
import { Finisher } from "./finish.ts";
import { type Bounds, Shrinker } from "./shrinker.ts";

/**
 * What was established. "smallest": no network with fewer nodes, or as many and fewer links, has this failure, and
 * no run on this one is shorter. "local": no single cut still fails. "unfinished": the budget ran out first.
 */
export type Minimality = "smallest" | "local" | "unfinished";

export interface Minimized {
  readonly trace: Trace;
  readonly minimality: Minimality;
  readonly shortest: boolean;
}

/** `family` gives every instance, smallest first. Without it there is no exhaustive finish. */
export function minimizeTrace(
  subject: Subject,
  culprit: Culprit,
  start: Trace,
  bounds: Bounds,
  family: Iterable<Topology> | undefined,
): Minimized {
  const shrinker = new Shrinker(subject, culprit, bounds);
  shrinker.adopt(start);
  let settled = shrinker.shrink();
  if (family === undefined)
    return { trace: shrinker.best, minimality: settled ? "local" : "unfinished", shortest: false };

  const finisher = new Finisher(subject, culprit);
  const { found, complete } = searchSmaller(finisher, family, shrinker.best, bounds);
  if (found && complete) return { trace: found, minimality: "smallest", shortest: true };
  if (found) {
    shrinker.adopt(found);
    settled = shrinker.shrink();
  }
  const searched = finisher.search(shrinker.best.network);
  const better = typeof searched === "object" && searched.shortest ? searched.trace : undefined;
  const minimality = complete && better ? "smallest" : settled ? "local" : "unfinished";
  return { trace: better ?? shrinker.best, minimality, shortest: better !== undefined };
}

/** The best instance no larger than `known`, and whether all those smaller than it certainly pass. */
function searchSmaller(finisher: Finisher, family: Iterable<Topology>, known: Trace, { givens }: Bounds) {
  const rank = ({ network, moves }: Trace) => [
    network.n,
    network.links,
    labelCost(network, givens),
    moves.length,
  ];
  let found: Trace | undefined;
  let complete = true;
  const isSmaller = (network: Topology) => compare([network.n, network.links], rank(found ?? known)) < 0;
  try {
    for (const network of family) {
      if (compare([network.n, network.links], rank(found ?? known)) > 0) break;
      if (finisher.spent) return { found, complete: complete && !isSmaller(network) };
      const result = finisher.search(network);
      const isSure = typeof result === "object" ? result.shortest : result === "passes";
      if (!isSure && isSmaller(network)) complete = false;
      // On a tie an instance beats the shrunk network, so that different starts end in the same story.
      if (typeof result === "string" || compare(rank(result.trace), rank(found ?? known)) >= (found ? 0 : 1))
        continue;
      if (result.shortest || isSmaller(network)) found = result.trace;
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    complete = false;
  }
  return { found, complete };
}

function compare(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((value, i) => value !== b[i]);
  return at < 0 ? 0 : Math.sign(a[at] - b[at]);
}
