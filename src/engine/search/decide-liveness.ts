import type { LivenessCheck } from "../../model/check.ts";
import type { InstanceModel } from "../properties/compiled-spec.ts";
import { failure, type Obligation, PropertyError } from "../properties/obligation.ts";
import { errored } from "../properties/outcome.ts";
import type { RunFinding } from "../properties/search-result.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { EdgeList } from "./edge-list.ts";
import { refute } from "./liveness.ts";

/** What the states searched so far have to say against these liveness obligations. */
export function decideLiveness(
  obligations: readonly Obligation[],
  { base, horizon }: InstanceModel,
  search: BreadthFirst,
): RunFinding[] {
  const edges = new EdgeList(search);
  return obligations.flatMap((obligation): RunFinding[] => {
    try {
      const path = refute(obligation as Obligation<LivenessCheck>, base, search, edges);
      if (path === undefined) return [];
      // No replay could follow it.
      if (path.moves.length - 1 > horizon) {
        const message = `a run breaks it, but goes past the horizon, round ${horizon}`;
        return search.finished ? [{ kind: "unknown", obligation, message }] : [];
      }
      return [failure(obligation, { path, shortest: search.finished && path.loopsTo === undefined })];
    } catch (error) {
      if (!(error instanceof PropertyError)) throw error;
      return [{ ...errored(error), obligation }];
    }
  });
}
