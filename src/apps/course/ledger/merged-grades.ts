// How a run's grades are merged with those that its folder already holds.

import { UserError } from "../../../model/base/errors.ts";
import { counted } from "../../../model/base/words.ts";
import { jsonWithoutStories } from "../../../report/text.ts";
import type { Intake } from "../intake/intake.ts";
import { flag, type Received } from "../intake/item.ts";
import { firstFew } from "../intake/submission.ts";
import type { GradeCache } from "./cache.ts";
import { rowIds, unclearRows } from "./identity.ts";
import {
  type AssignmentStamp,
  codeHash,
  hasSamePoints,
  isSameAssignment,
  LEDGER_VERSION,
  type Ledger,
  OtherAssignment,
  type Row,
  type Run,
} from "./ledger.ts";
import { type GradedSubmission, type GradeResult, isUngraded, isUnreached, outOf } from "./results.ts";

const OUTDATED = "This is the grade of earlier code: grading was stopped before it got to the new code.";
const OLD_VERSION = "It was graded before the assignment, or Ringleader, was last changed.";

/** What the instructor says about rows, which are given by id. */
export interface Corrections {
  /** Whose a row is: the id of the row that it is to replace, or the roster's ids of one or more students. */
  readonly assign?: Readonly<Record<string, string | readonly string[]>>;
  /** Rows to remove, with their feedback. */
  readonly drop?: readonly string[];
}

export interface Merge extends Intake, Corrections {
  /** With a roster: whether an id is that of exactly one student in it. */
  readonly isStudent?: (id: string) => boolean;
}

/** A folder's earlier grades, with those of this run put in as they come. It writes nothing. */
export class MergedGrades {
  /** This run's submissions under the ids of their rows, and then the rows that must be scored again. */
  readonly submissions: readonly Received[];
  /** The ids of the rows that this run leaves alone. */
  readonly kept: readonly string[];
  /** The ids of the rows that this run was not given, and scores again. */
  readonly rescored: readonly string[];
  readonly isClass: boolean;
  private readonly before: ReadonlyMap<string, Row>;
  private readonly rows: Map<string, Row>;
  /** The new work, by the id of its row. */
  private readonly given = new Map<string, Received>();
  private readonly confirmed = new Set<string>();
  private readonly unclear: ReadonlyMap<string, string>;
  private readonly runs: readonly Run[];
  private revision: number;

  /** Throws a `UserError` where the earlier grades cannot stand beside this run's. */
  constructor(
    private readonly folder: string,
    private readonly assignment: AssignmentStamp,
    earlier: Ledger | undefined,
    merge: Merge,
    unreached: (submission: Received) => GradedSubmission,
    private readonly cache: GradeCache,
  ) {
    const { submissions, notes, assign = {}, drop = [], isStudent } = merge;
    const isClassRun = Boolean(isStudent || submissions.length > 1 || submissions[0]?.account);
    this.isClass = isClassRun || earlier?.isClass === true;
    if (earlier && !isSameAssignment(earlier.assignment, assignment)) {
      const isPersonal = !this.isClass && earlier.assignment.name !== assignment.name;
      throw new OtherAssignment(folder, earlier.assignment, assignment.name, isPersonal);
    }
    if (!earlier && submissions.length === 0)
      throw new UserError(`${folder} holds no grades yet. Give the submissions to grade`);
    this.before = new Map(earlier?.rows.map((row) => [row.grade.id, row]));
    const ids = rowIds(submissions, earlier?.rows ?? [], assignment.name);
    // A run that covers everyone also sets their order.
    this.rows = new Map([...this.before.keys()].every((id) => ids.includes(id)) ? [] : this.before);
    for (const [place, submission] of submissions.entries()) {
      const [id, { name, account }] = [ids[place], submission];
      const row = this.before.get(id);
      this.given.set(id, { ...submission, id });
      const grade = row && !isUnreached(row.grade) ? row.grade : unreached({ ...submission, id });
      this.rows.set(id, { ...row, name: row?.name ?? name, account: account ?? row?.account, grade });
    }
    for (const [id, whose] of Object.entries(assign)) this.assign(id, [whose].flat(), isStudent);
    for (const id of drop) this.drop(id);
    const listed = new Map(this.given);
    for (const [id, submission] of listed) this.expect(id, submission);

    const rescored = earlier ? this.toRescore(earlier.assignment) : [];
    this.rescored = rescored.map(({ id }) => id);
    for (const submission of rescored) listed.set(submission.id, submission);
    this.submissions = [...listed.values()];
    this.kept = [...this.rows.keys()].filter((id) => !listed.has(id));
    this.unclear = this.isClass ? unclearRows(this.allRows, assignment.name) : new Map();
    const earlierRuns = (earlier?.runs ?? []).map((run) => ({
      ...run,
      ids: run.ids.filter((id) => this.rows.has(id) && !ids.includes(id)),
    }));
    this.runs = [...earlierRuns, { notes, ids }].filter((run) => run.ids.length > 0);
    this.revision = earlier?.revision ?? 0;
  }

  private assign(id: string, whose: readonly string[], isStudent: Merge["isStudent"]): void {
    const [row, [target]] = [this.row(id), whose];
    const isRow = whose.length === 1 && this.rows.has(target);
    if (isRow && target !== id) {
      const work = this.given.get(id) ?? this.submissionOf(row);
      if (!work) throw new UserError(`${this.folder} no longer has the code of ${id}. Give its path too`);
      this.drop(id);
      this.given.set(target, { ...work, id: target });
    } else {
      const stranger = whose.find((each) => !isStudent?.(each));
      if (!isRow && stranger !== undefined)
        throw new UserError(
          `"${stranger}" is no row in ${this.folder}${isStudent ? ", nor the id of one student in the roster" : ". If it is a student's id, add --roster"}`,
        );
      // To name a row as its own is to accept its grade. To name its students says nothing about its code.
      const accepted = isRow && { doubt: undefined, unread: undefined };
      const isNamed =
        stranger === undefined && (!isRow || unclearRows(this.allRows, this.assignment.name).has(id));
      this.rows.set(id, { ...row, ...accepted, ...(isNamed && { students: whose }) });
    }
    if (isRow) this.confirmed.add(target);
  }

  /**
   * The rows that this run was not given and must score again, so that old points never stand beside new ones. After
   * an edit that keeps the points, such as one of `partial`, it takes only the rows that need no new search.
   */
  private toRescore(earlier: AssignmentStamp): Received[] {
    const graded = this.allRows.filter(({ grade }) => !this.given.has(grade.id) && !isUngraded(grade));
    const again = (rows: Row[]) => rows.flatMap((row) => this.submissionOf(row) ?? []);
    if (hasSamePoints(earlier, this.assignment))
      return again(graded.filter((row) => this.isOld(row))).filter(
        ({ sources }) => sources && this.cache.findings(sources),
      );
    const namesIn = ({ points }: AssignmentStamp) => JSON.stringify(points.map(([name]) => name).sort());
    const submissions = again(graded);
    const isPossible = submissions.length === graded.length && namesIn(earlier) === namesIn(this.assignment);
    if (graded.length === 0 || isPossible) return submissions;
    const ids = firstFew(graded.map(({ grade }) => grade.id));
    throw new UserError(
      `the assignment's points or properties have changed, and ${this.folder} holds ${counted(graded.length, "grade")} by the old ones (${ids}), so nothing was written. Grade everyone again in one run, or give a new folder with --out`,
    );
  }

  /** A row as a submission again, if the cache has its code. A flag stays, since it may be about the upload. */
  private submissionOf(row: Row): Received | undefined {
    const { id, origin, late, notes, flagged, status, message } = row.grade;
    const sources = this.cache.sourcesOf(row);
    if (sources === undefined && (row.code !== undefined || status !== "invalid")) return undefined;
    return { id, name: id, origin, late, notes, flagged, ...(sources ? { sources } : { problem: message }) };
  }

  private isOld({ version = this.assignment.version }: Row): boolean {
    return version !== this.assignment.version;
  }

  private drop(id: string): void {
    this.rows.delete(this.row(id).grade.id);
    this.given.delete(id);
  }

  /** An upload that cannot be read takes nothing from a row whose code could be. */
  private expect(id: string, { sources, problem }: Received): void {
    const row = this.row(id);
    // A row that was read from grades.json has no hash of its code.
    const isUnhashed = row.code === undefined && !isUngraded(row.grade) && row.grade.status !== "invalid";
    if (sources === undefined && (row.code !== undefined || isUnhashed)) {
      this.given.delete(id);
      this.rows.set(id, {
        ...row,
        unread: `A later upload cannot be read, so this grade is kept: ${problem}. To accept it, add --assign ${id}=${id}.`,
      });
    } else if (!isUnhashed && !isUnreached(row.grade))
      this.rows.set(id, { ...row, outdated: row.code !== (sources && codeHash(sources)) });
  }

  /** Whether to leave the row alone: the upload cannot be read, or a regrade of the same code decided nothing. */
  addsNothing(grade: GradedSubmission): boolean {
    const row = this.row(grade.id);
    if (!this.given.has(grade.id) && !this.rescored.includes(grade.id)) return true;
    return (
      isUngraded(grade) && !isUngraded(row.grade) && !row.outdated && row.version === this.assignment.version
    );
  }

  record(grade: GradedSubmission): void {
    const [row, work, { version }] = [this.row(grade.id), this.given.get(grade.id), this.assignment];
    if (work === undefined) return void this.rows.set(grade.id, { ...row, grade, version });
    const { name, account, students } = row;
    const code = work.sources && codeHash(work.sources);
    // Only a class's earlier code is remembered, since a student's own tries are many.
    const had = this.isClass ? new Set([...(row.earlier ?? []), row.code]) : [];
    this.rows.set(grade.id, {
      grade: { ...grade, late: grade.late ?? row.grade.late },
      ...{ name, account, students, code, version },
      // Grading the older download again does not settle a later upload that cannot be read, so that note stays.
      unread: account && code === row.code && grade.origin === row.grade.origin ? row.unread : undefined,
      earlier: [...had].flatMap((each) => (each && each !== code ? each : [])),
      doubt: this.isClass && !this.confirmed.has(grade.id) ? this.doubtAbout(row, grade, code) : undefined,
    });
  }

  private doubtAbout(row: Row, { id, status }: GradedSubmission, code?: string): string | undefined {
    if (code === row.code) return row.doubt;
    const rest = `It replaces ${outOf(row.grade)} for ${row.grade.origin}. If that is right, add --assign ${id}=${id}.`;
    // An old download undoes a resubmission. Naming the one submission shows that it is meant.
    if (this.given.size > 1 && row.earlier?.includes(code ?? "")) return `This is earlier code. ${rest}`;
    return status === "invalid" && row.grade.score > 0 ? `A file may be missing. ${rest}` : undefined;
  }

  /** A row's grade as the reports show it, with a flag for each doubt. */
  grade(id: string): GradedSubmission {
    const { grade, doubt, unread, outdated } = this.row(id);
    const isOld = this.isOld(this.row(id));
    const doubts = [this.unclear.get(id), doubt, unread, outdated && OUTDATED, isOld && OLD_VERSION];
    return doubts.reduce((shown: GradedSubmission, note) => (note ? flag(shown, note) : shown), grade);
  }

  /** The ids of the rows that this run has removed. */
  get dropped(): string[] {
    return [...this.before.keys()].filter((id) => !this.rows.has(id));
  }

  /** The old and the new grade of each row that this run has changed. */
  get changes(): string[] {
    const points = (grade: GradedSubmission) => (isUngraded(grade) ? "no grade" : outOf(grade));
    return [...this.before].flatMap(([id, { grade: old, code }]) => {
      const row = this.rows.get(id);
      if (row === undefined) return `Dropped ${id}, which had ${points(old)}.`;
      const { origin } = row.grade;
      if (row.code === code && points(old) === points(row.grade)) return [];
      const cause = origin === old.origin ? "" : `: ${origin} replaces ${old.origin}`;
      return `${id} had ${points(old)}, and now has ${points(row.grade)}${cause}.`;
    });
  }

  /** The result for the whole folder, and not only for this run. */
  result(isRunComplete: boolean): GradeResult {
    const isPending = ({ grade, outdated }: Row) => outdated || isUnreached(grade);
    return {
      assignment: this.assignment.name,
      complete: isRunComplete && !this.allRows.some(isPending),
      notes: [...new Set(this.runs.flatMap(({ notes }) => notes))],
      submissions: [...this.rows.keys()].map((id) => this.grade(id)),
      similar: [],
      likeReference: [],
      files: [],
    };
  }

  get allRows(): Row[] {
    return [...this.rows.values()];
  }

  /** The text of the ledger's next revision. */
  nextLedger(): string {
    const { assignment, isClass, allRows: rows, runs } = this;
    const ledger: Ledger = { revision: ++this.revision, assignment, isClass, rows, runs };
    return `${jsonWithoutStories({ version: LEDGER_VERSION, ...ledger })}\n`;
  }

  private row(id: string): Row {
    const row = this.rows.get(id);
    if (row) return row;
    throw new UserError(`${this.folder} has no row "${id}". It has ${firstFew([...this.rows.keys()])}`);
  }
}
