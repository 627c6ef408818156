import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import type { SearchResult } from "../engine/properties/search-result.ts";
import { unlessBroken } from "../model/base/errors.ts";
import type { PropertyDefinition } from "../model/check.ts";
import { invariant } from "../model/properties.ts";
import { recordStory } from "../trace/record-story.ts";
import { shortenRun } from "../trace/shrink/minimize.ts";
import { type Witness, witnessOf } from "./results.ts";

/** No verdict needs the witness, so its search must stay short. */
export const MAX_WITNESS_STATES = 50_000;

/** The witness of a `reachable` is a counterexample to its negation, for which every kind of search gives a run. */
export function findWitness(
  compiled: CompiledSpec,
  { name, checks: [check] }: PropertyDefinition,
  search: (obligations: readonly Obligation[]) => SearchResult,
): Witness | undefined {
  if (check.kind !== "predicate") return undefined;
  const never = invariant(name, (view: never) => !check.predicate(view)) as PropertyDefinition;
  return unlessBroken(() => {
    const found = search(compiled.obligationsOf(never)).findings.find(({ obligation }) => obligation);
    if (found?.kind !== "failed") return undefined;
    const { path } = found.evidence.shortest
      ? found.evidence
      : shortenRun(compiled, found.evidence.path, never);
    return witnessOf({ ...recordStory(compiled, path, never), failure: undefined });
  });
}
