import { jsonWithoutStories } from "../../report/json.ts";
import type { Grade, GradedProperty } from "../grade.ts";
import type { Received } from "../intake/item.ts";

export interface ReportedProperty extends GradedProperty {
  /** The viewer's page for its counterexample. */
  readonly page?: string;
}

/** A grade, with where its submission came from and where its feedback went. It is the instructor's. */
export interface GradedSubmission extends Grade, Pick<Received, "origin" | "late" | "notes"> {
  readonly properties: readonly ReportedProperty[];
  /** The file that the student may be given, with all else in its folder. */
  readonly feedback?: string;
}

export interface GradeResult {
  readonly assignment: string;
  /** In the order given. */
  readonly submissions: readonly GradedSubmission[];
  /** How each folder and zip was taken, and what was left out. */
  readonly notes: readonly string[];
  /** False if grading was stopped. Those that it did not reach are `inconclusive`. */
  readonly complete: boolean;
  /** The class's reports. */
  readonly files: readonly string[];
}

/** Nothing was decided, and not through the student's fault, so its zero is no grade. */
export function isUngraded({ status, properties }: Grade): boolean {
  return status === "inconclusive" && properties.every(({ verdict }) => verdict === "inconclusive");
}

export function outOf({ score, maxScore }: Pick<Grade, "score" | "maxScore">): string {
  return `${score}/${maxScore}`;
}

/** A property that is worth nothing loses no points, and can still be broken. */
export function isMet({ verdict, score, maxScore }: GradedProperty): boolean {
  return maxScore > 0 ? score === maxScore : ["holds", "sampled", "refuted"].includes(verdict);
}

export function gradesJson({ files: _, ...result }: GradeResult): string {
  return jsonWithoutStories(result);
}
