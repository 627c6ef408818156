import type { LivenessCheck } from "../../model/check.ts";
import type { Note } from "../../properties/notes.ts";
import { PropertyMistake, type Question } from "../../properties/question.ts";
import type { Setting } from "../../properties/subject.ts";
import type { BreadthFirst } from "../breadth-first.ts";
import { EdgeList } from "./edge-list.ts";
import { refute } from "./refute.ts";

/** What the states searched so far have to say against these liveness questions. */
export function notesOnLiveness(
  questions: readonly Question[],
  { base, horizon }: Setting,
  search: BreadthFirst,
): Note[] {
  const edges = new EdgeList(search);
  return questions.flatMap((question): Note[] => {
    question.judged = true;
    try {
      const trace = refute(question as Question<LivenessCheck>, base, search, edges);
      if (trace === undefined) return [];
      // No replay could follow it.
      if (trace.moves.length - 1 > horizon) {
        const reason = `a run breaks it, but goes past the horizon, round ${horizon}`;
        return search.finished ? [{ kind: "doubt", question, reason }] : [];
      }
      return [{ kind: "failure", question, trace, shortest: search.finished && trace.loopsTo === undefined }];
    } catch (mistake) {
      if (!(mistake instanceof PropertyMistake)) throw mistake;
      return [{ kind: "mistake", question, mistake }];
    }
  });
}
