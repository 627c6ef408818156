import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { Path } from "../../engine/systems/moves.ts";
import { LimitReached } from "../../model/base/errors.ts";
import type { PropertyDefinition } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import { labelCost } from "./cuts.ts";
import { ExhaustiveMinimizer } from "./exhaustive.ts";
import { FailureSignature } from "./failure-signature.ts";
import { type Bounds, Shrinker } from "./shrinker.ts";

/**
 * What was established. "smallest": no network with fewer nodes, or as many and fewer links, has this failure, and
 * no run on this one is shorter. "local": no single cut still fails. "unfinished": the budget ran out first.
 */
export type Minimality = "smallest" | "local" | "unfinished";

export interface Minimized {
  readonly path: Path;
  readonly minimality: Minimality;
  readonly shortest: boolean;
}

/** Shrinks a failing run, and then searches the smaller instances in `family`, if given, which come smallest first. */
export function minimizePath(
  compiled: CompiledSpec,
  signature: FailureSignature,
  start: Path,
  bounds: Bounds,
  family: Iterable<Topology> | undefined,
): Minimized {
  const shrinker = new Shrinker(compiled, signature, bounds);
  shrinker.adopt(start);
  let settled = shrinker.shrink();
  if (family === undefined)
    return { path: shrinker.best, minimality: settled ? "local" : "unfinished", shortest: false };

  const minimizer = new ExhaustiveMinimizer(compiled, signature);
  const { found, complete } = searchSmaller(minimizer, family, shrinker.best, bounds);
  if (found && complete) return { path: found, minimality: "smallest", shortest: true };
  if (found) {
    shrinker.adopt(found);
    settled = shrinker.shrink();
  }
  const searched = minimizer.search(shrinker.best.network);
  const better = typeof searched === "object" && searched.shortest ? searched.path : undefined;
  const minimality = complete && better ? "smallest" : settled ? "local" : "unfinished";
  return { path: better ?? shrinker.best, minimality, shortest: better !== undefined };
}

/** The best instance no larger than `known`, and whether all those smaller than it certainly pass. */
function searchSmaller(
  minimizer: ExhaustiveMinimizer,
  family: Iterable<Topology>,
  known: Path,
  { givens }: Bounds,
) {
  // Paths are compared by these numbers, in this order.
  const rank = ({ network, moves }: Path) => [
    network.n,
    network.links,
    labelCost(network, givens),
    moves.length,
  ];
  let found: Path | undefined;
  let complete = true;
  const isSmaller = (network: Topology) => compare([network.n, network.links], rank(found ?? known)) < 0;
  try {
    for (const network of family) {
      if (compare([network.n, network.links], rank(found ?? known)) > 0) break;
      if (minimizer.spent) return { found, complete: complete && !isSmaller(network) };
      const result = minimizer.search(network);
      const isSure = typeof result === "object" ? result.shortest : result === "passes";
      if (!isSure && isSmaller(network)) complete = false;
      // On a tie an instance beats the shrunk network, so that different starts end in the same story.
      if (typeof result === "string" || compare(rank(result.path), rank(found ?? known)) >= (found ? 0 : 1))
        continue;
      if (result.shortest || isSmaller(network)) found = result.path;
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

/** Cuts a run down on its own network, for when a search for the shortest is too large. */
export function shortenRun(
  compiled: CompiledSpec,
  path: Path,
  property: PropertyDefinition | undefined,
): Minimized {
  const bounds = { minNodes: path.network.n, givens: { root: false } };
  const shrinker = new Shrinker(compiled, new FailureSignature(compiled, property), bounds);
  shrinker.adopt(path);
  const settled = shrinker.shrink(false);
  return { path: shrinker.best, minimality: settled ? "local" : "unfinished", shortest: false };
}
