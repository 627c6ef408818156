import { counted, listed } from "../../../model/base/words.ts";
import type { Status } from "../marking/grade.ts";
import type { GradedSubmission } from "./results.ts";

const STATUSES: readonly Status[] = ["passed", "failed", "invalid", "inconclusive"];

/** "3 submissions: 2 passed and 1 failed". */
export function tally(submissions: readonly GradedSubmission[]): string {
  const counts = STATUSES.flatMap((status) => {
    const count = submissions.filter((grade) => grade.status === status).length;
    return count === 0 ? [] : [`${count} ${status}`];
  });
  return `${counted(submissions.length, "submission")}: ${listed(counts)}`;
}

/** Those that did not pass, by what went wrong, the largest group first. The same bug tends to break the same set. */
export function byFailure(submissions: readonly GradedSubmission[]): [string, GradedSubmission[]][] {
  const groups = new Map<string, GradedSubmission[]>();
  for (const grade of submissions.filter(({ status }) => status !== "passed")) {
    const title = failureOf(grade);
    groups.set(title, [...(groups.get(title) ?? []), grade]);
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function failureOf({ status, properties }: GradedSubmission): string {
  if (status === "invalid") return "Cannot be run";
  if (status === "inconclusive") return "Not decided";
  const broken = properties.filter(({ verdict }) => verdict === "violated" || verdict === "error");
  return broken.length === 0
    ? "Makes no real attempt"
    : `Breaks ${listed(broken.map(({ name }) => `"${name}"`))}`;
}
