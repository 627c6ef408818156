import type { LivenessCheck } from "../../model/check.ts";
import type { InstanceModel } from "../../properties/compiled-spec.ts";
import type { Note } from "../../properties/notes.ts";
import { type Obligation, PropertyError } from "../../properties/obligation.ts";
import type { BreadthFirst } from "../breadth-first.ts";
import { EdgeList } from "./edge-list.ts";
import { refute } from "./refute.ts";

/** What the states searched so far have to say against these liveness obligations. */
export function notesOnLiveness(
  obligations: readonly Obligation[],
  { base, horizon }: InstanceModel,
  search: BreadthFirst,
): Note[] {
  const edges = new EdgeList(search);
  return obligations.flatMap((obligation): Note[] => {
    obligation.judged = true;
    try {
      const path = refute(obligation as Obligation<LivenessCheck>, base, search, edges);
      if (path === undefined) return [];
      // No replay could follow it.
      if (path.moves.length - 1 > horizon) {
        const reason = `a run breaks it, but goes past the horizon, round ${horizon}`;
        return search.finished ? [{ kind: "doubt", obligation, reason }] : [];
      }
      return [{ kind: "failure", obligation, path, shortest: search.finished && path.loopsTo === undefined }];
    } catch (mistake) {
      if (!(mistake instanceof PropertyError)) throw mistake;
      return [{ kind: "mistake", obligation, mistake }];
    }
  });
}
