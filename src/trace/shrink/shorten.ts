import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { Path } from "../../engine/systems/moves.ts";
import type { PropertyDefinition } from "../../model/check.ts";
import { FailureSignature } from "./failure-signature.ts";
import type { Minimized } from "./minimize.ts";
import { Shrinker } from "./shrinker.ts";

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
