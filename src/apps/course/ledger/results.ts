import { NO_EXCEPTION } from "../../../model/spec.ts";
import { jsonWithoutStories } from "../../../report/text.ts";
import type { Received } from "../intake/item.ts";
import { type Grade, type GradedProperty, PASSING, UNREACHED } from "../marking/grade.ts";

export interface ReportedProperty extends GradedProperty {
  /** The viewer's page for its counterexample. */
  readonly page?: string;
}

/** A grade, with where its submission came from and where its feedback went. It is the instructor's. */
export interface GradedSubmission extends Grade, Pick<Received, "origin" | "late" | "notes"> {
  readonly properties: readonly ReportedProperty[];
  /** The file that the student may be given, with all else in its folder. */
  readonly feedback?: string;
  /** The same with their code and runs, as one page that needs no other file. */
  readonly page?: string;
}

export interface SimilarPair {
  readonly ids: readonly [string, string];
  /** From 0 to 1, where 1 is the same code after renaming. */
  readonly similarity: number;
}

export interface ReferenceCopy {
  readonly id: string;
  /** The bundled spec whose automaton it is like. */
  readonly reference: string;
  readonly similarity: number;
}

/** What went into `upload.csv`. Submissions are given by id. */
export interface Upload {
  readonly platform: string;
  readonly column: string;
  /** Where it was written. It is numbered if `upload.csv` has been edited. */
  readonly file?: string;
  readonly filled: readonly string[];
  /** Those whose cell is left as it was, for the instructor. */
  readonly held: readonly { readonly id: string; readonly reason: string }[];
  /** Those that are of nobody in the roster. */
  readonly unmatched: readonly string[];
  /** The roster's students who have no submission. */
  readonly missing: readonly string[];
  readonly notes: readonly string[];
}

export interface GradeResult {
  readonly assignment: string;
  /** This run's, in the order given. The folder's reports also have those of earlier runs. */
  readonly submissions: readonly GradedSubmission[];
  /** How each folder and zip was taken, and what was left out. */
  readonly notes: readonly string[];
  /** False if grading was stopped. Those that it did not reach keep their earlier grade, or are `inconclusive`. */
  readonly complete: boolean;
  /** Alike code, the most alike first. One of each pair is this run's. */
  readonly similar: readonly SimilarPair[];
  readonly likeReference: readonly ReferenceCopy[];
  /** With a roster. It covers the whole folder. */
  readonly upload?: Upload;
  /** With `out`: the old and the new grade of each row that this run changed, a sentence each. */
  readonly changes?: readonly string[];
  /** With `out`: it is for the instructor to read, even if it has one submission. */
  readonly isClass?: boolean;
  /** The class's reports. */
  readonly files: readonly string[];
  /** Why a report has a numbered name, or was not written. */
  readonly warnings?: readonly string[];
  /** The files that could not be written under any name, as on a full disk. */
  readonly unsaved?: readonly string[];
}

export function isUnreached(grade: Grade): boolean {
  return grade.message === UNREACHED && isUngraded(grade);
}

/** Nothing was decided, and not through the student's fault, so its zero is no grade. */
export function isUngraded({ status, properties }: Grade): boolean {
  return status === "inconclusive" && properties.every(({ verdict }) => verdict === "inconclusive");
}

export const wasNotRun = (grade: Grade) => grade.status === "invalid" || isUngraded(grade);

/** The assignment's properties, each once. Rows differ in them while a changed assignment is being graded again. */
export function propertiesIn(grades: readonly Grade[]): GradedProperty[] {
  const all = grades.flatMap(({ properties }) => properties).filter(({ name }) => name !== NO_EXCEPTION);
  return [...new Map(all.map((property) => [property.name, property])).values()];
}

export function outOf({ score, maxScore }: Pick<Grade, "score" | "maxScore">): string {
  return `${score}/${maxScore}`;
}

/** A property that is worth nothing loses no points, and can still be broken. */
export function isMet({ verdict, score, maxScore }: GradedProperty): boolean {
  return maxScore > 0 ? score === maxScore : PASSING.includes(verdict);
}

export function gradesJson(result: GradeResult): string {
  const { assignment, complete, notes, submissions, similar, likeReference, upload } = result;
  return jsonWithoutStories({ assignment, complete, notes, submissions, similar, likeReference, upload });
}
