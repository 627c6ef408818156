import { UserError } from "../../model/base/errors.ts";
import { type LoadedAssignment, loadAssignment } from "../../platform/load-assignment.ts";
import type { GradesFolder } from "../course/grades-folder.ts";
import { type Intake, type IntakeOptions, readSubmissions } from "../course/intake/intake.ts";
import type { Received } from "../course/intake/item.ts";
import type { Corrections } from "../course/ledger/merged-grades.ts";
import type { GradedSubmission, GradeResult } from "../course/ledger/results.ts";
import { type Grade, UNREACHED } from "../course/marking/grade.ts";
import { gradeClass } from "../course/marking/grade-class.ts";
import { ungraded } from "../course/marking/scoring.ts";
import { compare, likenessesOf } from "../course/report/similar.ts";
import { studentsById } from "../course/roster/match-students.ts";
import { type Roster, readRoster } from "../course/roster/roster.ts";
import { checkOptions, GRADE_RULES } from "./options.ts";

export interface GradeOptions extends IntakeOptions, Corrections {
  /** The folder for the reports and each student's feedback, merged with those that it holds. Without it, nothing is written. */
  readonly out?: string;
  /** A gradebook as Canvas, Moodle, Blackboard or Brightspace exports it. It is filled in as `upload.csv` in `out`. */
  readonly roster?: string;
  /** The roster's column for the grades, where it has several. */
  readonly column?: string;
  /** Canvas's export of the group set, for an assignment that teams hand in. */
  readonly groups?: string;
  /** The most threads to use: all cores by default. */
  readonly workers?: number;
  /** Aborting it gives the grades that are finished, with the rest as they were in `out`, or `inconclusive`. */
  readonly signal?: AbortSignal;
  /** Called as each grade is ready, in any order. */
  readonly onGrade?: (grade: GradedSubmission, done: number, total: number) => void;
  /** Called with a sentence about each submission's first visible failure, as soon as it is found. */
  readonly onFailure?: (message: string, id: string) => void;
}

export async function grade(
  assignment: string,
  paths: string | readonly string[],
  options: GradeOptions = {},
): Promise<GradeResult> {
  if (typeof assignment !== "string") throw new UserError("grade() needs its assignment by name or file");
  if (![paths].flat().every((path) => typeof path === "string"))
    throw new UserError("grade() needs the submissions as a path, or a list of paths");
  checkOptions(options, GRADE_RULES, "grade()");
  const loaded = await loadAssignment(assignment);
  const intake = await readSubmissions([paths].flat(), options, loaded.assignment.spec.name);
  return gradeIntake(loaded, intake, options);
}

/** `onWait` is called if another run is writing to `out`, and this one must wait for it. */
export async function gradeIntake(
  loaded: LoadedAssignment,
  intake: Intake,
  options: GradeOptions,
  onWait?: () => void,
): Promise<GradeResult> {
  const { out, signal, column, groups, assign, drop } = options;
  if (options.roster === undefined && (column ?? groups) !== undefined)
    throw new UserError(
      `${groups === undefined ? "a column is picked from" : "groups go with"} a roster: add --roster`,
    );
  if (options.roster !== undefined && out === undefined)
    throw new UserError("a roster needs `out`, the folder for upload.csv");
  if ((assign ?? drop) !== undefined && out === undefined)
    throw new UserError("`assign` and `drop` need `out`, the folder that has the rows");
  if (intake.submissions.length === 0 && (options.roster ?? assign ?? drop) === undefined)
    throw new UserError("there is nothing to grade: give a file, a folder or a zip");
  const roster = options.roster === undefined ? undefined : readRoster(options.roster, column, groups);
  if (out === undefined) return gradeAll(loaded, intake, options);
  const { GradesFolder } = await import("../course/grades-folder.ts");
  const { FolderLock } = await import("../course/ledger/out-folder.ts");
  const lock = await FolderLock.acquire(out, signal, onWait);
  // It was stopped while it waited, so nothing is graded or written.
  if (lock === undefined) return gradeAll(loaded, intake, options);
  try {
    const byId = roster && studentsById(roster.students);
    const merge = { ...intake, assign, drop, isStudent: byId && ((id: string) => byId(id).length === 1) };
    const folder = await GradesFolder.open(out, lock, loaded, merge, (each) => unreached(loaded, each));
    return await gradeAll(loaded, { ...intake, submissions: folder.submissions }, options, folder, roster);
  } finally {
    lock.release();
  }
}

function withOrigin(grade: Grade, { origin, late, notes }: Received): GradedSubmission {
  return { ...grade, origin, late, notes };
}

function unreached({ assignment }: LoadedAssignment, submission: Received): GradedSubmission {
  return withOrigin(ungraded(assignment, submission.id, "inconclusive", UNREACHED), submission);
}

async function gradeAll(
  loaded: LoadedAssignment,
  { submissions, notes }: Intake,
  { workers, signal, onGrade, onFailure }: GradeOptions,
  folder?: GradesFolder,
  roster?: Roster,
): Promise<GradeResult> {
  const finished = new Map<string, GradedSubmission>();
  const record = (grade: Grade, submission: Received) => {
    const graded = withOrigin(grade, submission);
    const reported = folder?.record(graded, submission, finished.size + 1 === submissions.length) ?? graded;
    finished.set(grade.id, reported);
    onGrade?.(reported, finished.size, submissions.length);
  };
  // An error is thrown only at the end, so that the grades that were finished still get their reports.
  const errors: unknown[] = [];
  const options = { workers, signal, onFailure, onGrade: record, cache: folder?.cache };
  await gradeClass(loaded, submissions, options).catch((error) => errors.push(error));
  const alike = await compare(loaded, folder?.everyone ?? submissions);
  const run: GradeResult = {
    assignment: loaded.assignment.spec.name,
    complete: finished.size === submissions.length,
    notes,
    submissions: submissions.map((each) => finished.get(each.id) ?? unreached(loaded, each)),
    ...likenessesOf(alike, submissions),
    files: [],
  };
  const result = folder?.finish(run, alike, roster) ?? run;
  if (errors.length > 0) throw errors[0];
  return result;
}
