import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { describeThrown, UserError } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import type { LoadedAssignment } from "../../platform/load-assignment.ts";
import type { Sources } from "../../platform/sandbox/guest-code.ts";
import { flag, type Received } from "./intake/item.ts";
import { firstFew } from "./intake/submission.ts";
import { GradeCache, searchKey } from "./ledger/cache.ts";
import { LEDGER, stampOf } from "./ledger/ledger.ts";
import { type Merge, MergedGrades } from "./ledger/merged-grades.ts";
import { type FolderLock, OutFolder } from "./ledger/out-folder.ts";
import { type GradedSubmission, type GradeResult, gradesJson, isUnreached } from "./ledger/results.ts";
import { gradebookCsv, junitXml } from "./report/exports.ts";
import { writeFeedback } from "./report/feedback-files.ts";
import { overviewPage } from "./report/overview.ts";
import { likenessesOf, NONE_ALIKE } from "./report/similar.ts";
import type { Roster } from "./roster/roster.ts";
import { fillRoster } from "./roster/upload.ts";

const UPLOAD = "upload.csv";
const NOT_REGRADED = "This is its earlier grade, since this run gave it none.";

/** Everything that one run of `grade` writes. No failure to write stops the grading. */
export class GradesFolder {
  private readonly recorded = new Set<string>();
  private readonly warnings: string[] = [];
  private readonly unsaved: string[] = [];
  private hasSaved = false;

  private constructor(
    private readonly out: OutFolder,
    private readonly lock: FolderLock,
    private readonly loaded: LoadedAssignment,
    private readonly grades: MergedGrades,
    readonly cache: GradeCache,
    private readonly withStories: (grade: GradedSubmission) => GradedSubmission,
  ) {}

  /** Throws a `UserError`, with nothing written, for a folder whose grades cannot be merged with. */
  static async open(
    folder: string,
    lock: FolderLock,
    loaded: LoadedAssignment,
    merge: Merge,
    unreached: (submission: Received) => GradedSubmission,
  ): Promise<GradesFolder> {
    const out = new OutFolder(folder);
    // A folder that `rm grades/*` has emptied starts afresh. The reader is slow to load, so a new one does without.
    const isUsed = readdirSync(folder).some((name) => !name.startsWith("."));
    const reader = isUsed ? await import("./ledger/read-ledger.ts") : undefined;
    const cache = new GradeCache(folder, await searchKey(loaded));
    const stamp = stampOf(loaded, out.realRoot);
    const grades = new MergedGrades(folder, stamp, reader?.readLedger(out), merge, unreached, cache);
    attempt(() => out.compact());
    return new GradesFolder(out, lock, loaded, grades, cache, reader?.withStories ?? ((grade) => grade));
  }

  /** The submissions to grade, under the ids of their rows. */
  get submissions(): readonly Received[] {
    return this.grades.submissions;
  }

  /** Everyone in the folder, with the code that was graded. */
  get everyone(): { id: string; sources?: Sources }[] {
    return this.grades.allRows.map((row) => ({ id: row.grade.id, sources: this.cache.sourcesOf(row) }));
  }

  /** Records one grade and saves at once, so that even a killed run leaves the grades that it finished. */
  record(grade: GradedSubmission, submission: Received, isLast: boolean): GradedSubmission {
    this.requireLock();
    if (!this.grades.addsNothing(grade)) {
      if (submission.sources) this.cache.keepCode(grade.id, submission.sources);
      this.grades.record(this.withFeedback(grade, submission));
      this.recorded.add(grade.id);
    }
    // A grade from the cache is not saved at once: saving the class takes longer than scoring it again after a kill.
    if (this.hasSaved && this.cache.isRecalled(submission.sources)) return this.gradeOf(submission);
    this.hasSaved = true;
    const result = this.grades.result(isLast);
    this.writeSomewhere(LEDGER, this.grades.nextLedger());
    attempt(() => this.out.write("gradebook.csv", gradebookCsv(result)));
    attempt(() => this.out.write("grades.json", `${gradesJson(result)}\n`));
    return this.gradeOf(submission);
  }

  /** Writes the reports on the whole folder, and returns the result of this run. */
  finish(run: GradeResult, alike = NONE_ALIKE, roster?: Roster): GradeResult {
    this.requireLock();
    const { root } = this.out;
    const { kept, rescored, allRows } = this.grades;
    const entries = allRows.map((row) => ({ ...row, grade: this.grades.grade(row.grade.id) }));
    const filled = roster && fillRoster(roster, entries);
    const uploaded = filled ? this.publish(UPLOAD, filled.text) : [];
    const upload = filled && { ...filled.upload, file: uploaded[0] };
    const graded = this.grades.result(run.complete);
    const whole = { ...graded, ...likenessesOf(alike, graded.submissions), upload };
    const ledger = this.grades.nextLedger();
    const saved = this.writeSomewhere(LEDGER, ledger, true).file;
    if (saved === undefined) this.unsaved.push(join(root, LEDGER));
    else this.updateCopies(LEDGER, saved, ledger);
    const files = [
      this.publish("gradebook.csv", gradebookCsv(whole)),
      this.publish("grades.json", `${gradesJson(whole)}\n`),
      this.publish("junit.xml", junitXml({ ...whole, submissions: whole.submissions.map(this.withStories) })),
      this.publish("overview.html", overviewPage(whole, root, alike)),
      uploaded,
    ].flat();
    if (!roster && this.out.hasWritten(UPLOAD))
      this.warnings.push(
        `${join(root, UPLOAD)} is from an earlier run. Add --roster to bring it up to date.`,
      );
    for (const id of saved === undefined ? [] : this.grades.dropped)
      for (const folder of ["feedback", "hidden"]) attempt(() => this.out.clear(`${folder}/${id}`));
    attempt(() => this.out.compact());
    if (saved !== undefined) this.cache.prune(allRows);
    const others = (done: string, ids: readonly string[]) =>
      ids.length > 0 ? [`${done} ${counted(ids.length, "other grade")} in ${root}: ${firstFew(ids)}.`] : [];
    return {
      ...run,
      notes: [...run.notes, ...others("Kept", kept), ...others("Applied the new points to", rescored)],
      submissions: this.submissions.map((submission) => this.gradeOf(submission)),
      changes: this.grades.changes,
      // A student's screen would show the earlier feedback as if it were for the upload that cannot be read.
      isClass:
        this.grades.isClass ||
        this.submissions.length !== 1 ||
        entries.some((row) => row.unread && !kept.includes(row.grade.id)),
      ...(upload && { upload }),
      files,
      ...(this.warnings.length > 0 && { warnings: this.warnings }),
      ...(this.unsaved.length > 0 && { unsaved: this.unsaved }),
    };
  }

  private gradeOf({ id, sources }: Received): GradedSubmission {
    const grade = this.grades.grade(id);
    if (this.recorded.has(id) || isUnreached(grade)) return grade;
    if (sources === undefined) return this.withStories(grade);
    return { ...this.withStories(grade), notes: [...grade.notes, NOT_REGRADED] };
  }

  /** A file that cannot be written, say for a name that a student chose, costs the feedback and never the grade. */
  private withFeedback(grade: GradedSubmission, submission: Received): GradedSubmission {
    const write = () => writeFeedback(this.out, this.loaded, grade, submission);
    try {
      return attempt(write) ?? write();
    } catch (error) {
      return flag(grade, `Its feedback could not be written: ${describeThrown(error)}`);
    }
  }

  private publish(name: string, text: string): string[] {
    const { file, problem } = this.writeSomewhere(name, text);
    const wanted = join(this.out.root, name);
    if (file === undefined) {
      this.unsaved.push(wanted);
      this.warnings.push(`${wanted} could not be written: ${problem}`);
      return [];
    }
    const why = problem
      ? `could not be replaced (${problem}). It may be open in another program`
      : "was edited or added by someone else, so it is left alone";
    if (file !== wanted) this.warnings.push(`${wanted} ${why}. The current one is ${file}.`);
    this.updateCopies(name, file, text);
    return [file];
  }

  /** Brings the higher-numbered copies up to date, since an old one would pass for the latest by its number. */
  private updateCopies(name: string, written: string, text: string): void {
    const copies = this.out.copiesOf(name);
    for (const copy of copies.slice(copies.indexOf(basename(written)) + 1))
      if (this.out.isOurs(copy)) attempt(() => this.out.write(copy, text));
  }

  /** Windows lets nothing replace a file that is open in Excel, so a numbered name is tried next. */
  private writeSomewhere(name: string, text: string, flush = false): { file?: string; problem?: string } {
    const avoid: string[] = [];
    let problem: string | undefined;
    while (avoid.length < 3) {
      try {
        return { file: this.out.write(name, text, { avoid, flush }), problem };
      } catch (error) {
        problem ??= (error as NodeJS.ErrnoException).code ?? describeThrown(error);
        avoid.push(attempt(() => this.out.free(name, avoid)) ?? name);
      }
    }
    return { problem };
  }

  private requireLock(): void {
    if (this.lock.isHeld) return;
    throw new UserError(
      `${this.out.root} was removed or taken over by another run, so this one has stopped. Run it again`,
    );
  }
}

/** Ignores a failure of the file system, for a write that is done again later or can be done without. */
function attempt<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (error) {
    if (!Object(error).code) throw error;
    return undefined;
  }
}
