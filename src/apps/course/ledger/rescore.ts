// A folder never mixes grades by old points with grades by new ones.
import { UserError } from "../../../model/base/errors.ts";
import { counted } from "../../../model/base/words.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import type { GradeCache } from "../cache/grade-cache.ts";
import type { Received } from "../intake/item.ts";
import { some } from "../intake/submission.ts";
import { isUngraded } from "../report/results.ts";
import type { AssignmentStamp } from "./assignment-stamp.ts";
import type { Row } from "./ledger.ts";

export type Recall = Pick<GradeCache, "codeOf" | "findings">;

/**
 * The rows that a run was not given, as submissions again, from the code that the folder keeps. Throws a `UserError`
 * if some of that is gone, or if the properties have changed too.
 */
export function toRescore(
  folder: string,
  kept: readonly Row[],
  earlier: AssignmentStamp,
  next: AssignmentStamp,
  cache: Recall,
): Received[] {
  const namesIn = ({ points }: AssignmentStamp) => JSON.stringify(points.map(([name]) => name).sort());
  const graded = kept.filter(({ grade }) => !isUngraded(grade));
  const submissions = graded.flatMap((row) => submissionOf(row, cache.codeOf(row)) ?? []);
  if (graded.length === 0 || (submissions.length === graded.length && namesIn(earlier) === namesIn(next)))
    return submissions;
  const ids = some(graded.map(({ grade }) => ({ path: grade.id })));
  throw new UserError(
    `the assignment's points or properties have changed, and ${folder} holds ${counted(graded.length, "grade")} by the old ones (${ids}), so nothing was written. Grade everyone again in one run, or give a new folder with --out`,
  );
}

/** The rows from before an edit that needs no search, such as one of `partial` or `requires`, as submissions again. */
export function toRemark(kept: readonly Row[], next: AssignmentStamp, cache: Recall): Received[] {
  return kept
    .filter(({ grade, version = next.version }) => version !== next.version && !isUngraded(grade))
    .flatMap((row) => {
      const sources = cache.codeOf(row);
      return (sources && cache.findings(sources) && submissionOf(row, sources)) ?? [];
    });
}

/** A flag stays, since its cause may lie in how the work was handed in. */
export function submissionOf({ grade, code }: Row, sources?: Sources): Received | undefined {
  const { id, origin, late, notes, flagged, status, message } = grade;
  if (sources === undefined && (code !== undefined || status !== "invalid")) return undefined;
  return { id, name: id, origin, late, notes, flagged, ...(sources ? { sources } : { problem: message }) };
}
