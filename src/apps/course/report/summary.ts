// What `grade` prints when it is done.
import { counted, listed } from "../../../model/base/words.ts";
import { plain, table, tidy } from "../../../report/text.ts";
import {
  type GradedSubmission,
  type GradeResult,
  isUngraded,
  outOf,
  type Upload,
} from "../ledger/results.ts";
import type { Status } from "../marking/grade.ts";
import { screenLines, studentView } from "./feedback.ts";

const MAX_MESSAGE = 120;
/** This size is assumed where the output is no terminal. */
const DEFAULT_ROWS = 36;
const DEFAULT_COLUMNS = 160;

/** For the terminal: one submission's feedback, or a line for each of a class. */
export function summaryLines(
  { submissions, notes, complete, files, similar, upload, changes = [], isClass }: GradeResult,
  coloured: boolean,
  size: { readonly rows?: number; readonly columns?: number } = {},
): string[] {
  const flagged = submissions.filter((grade) => grade.flagged).map(({ id }) => id);
  const stopped = complete ? [] : ["Grading was stopped. The grades that were finished are kept."];
  const uploaded = upload ? uploadLines(upload).map(plain) : [];
  if (submissions.length === 1 && !isClass) {
    const [grade] = submissions;
    const hides = grade.properties.some(({ hidden }) => hidden);
    const whole = hides
      ? [`With the hidden properties, which the student does not see: ${grade.status}, ${outOf(grade)}.`]
      : [];
    const recorded = [...whole, ...changes].map(plain);
    const [rows, columns] = [size.rows || DEFAULT_ROWS, size.columns || DEFAULT_COLUMNS];
    const used = notes.length + (recorded.length && recorded.length + 1);
    const feedback = screenLines(studentView(grade), grade.feedback, {
      rows: rows - used,
      columns,
      coloured,
    });
    return paragraphs(notes.map(plain), feedback, recorded, stopped);
  }
  const rows = submissions.map((grade) => [
    grade.late ? `${grade.id} (late)` : grade.id,
    grade.status,
    isUngraded(grade) ? "" : outOf(grade),
    tidy(plain(grade.message), MAX_MESSAGE),
  ]);
  return paragraphs(
    notes.map(plain),
    rows.length > 0 ? table([["id", "status", "points", ""], ...rows]) : [],
    submissions.flatMap(({ id, notes }) => notes.map((note) => plain(`${id}: ${note}`))),
    changes.map(plain),
    [
      ...(rows.length > 0 ? [`${tally(submissions)}.`] : []),
      ...stopped,
      ...(flagged.length > 0 && complete ? [`Flagged for your attention: ${listed(flagged)}.`] : []),
      ...(similar.length > 0
        ? [`The overview shows ${counted(similar.length, "pair")} with alike code.`]
        : []),
      ...(files.length > 0 ? [plain(`Wrote ${listed([...files, "each student's feedback"])}.`)] : []),
    ],
    uploaded,
  );
}

function paragraphs(...all: readonly (readonly string[])[]): string[] {
  return all.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).slice(1);
}

const STATUSES: readonly Status[] = ["passed", "failed", "invalid", "inconclusive"];

/** "3 submissions: 2 passed and 1 failed". */
export function tally(submissions: readonly GradedSubmission[]): string {
  const counts = STATUSES.flatMap((status) => {
    const count = submissions.filter((grade) => grade.status === status).length;
    return count === 0 ? [] : [`${count} ${status}`];
  });
  return `${counted(submissions.length, "submission")}: ${listed(counts)}`;
}

/** What went into upload.csv, and everyone who did not. */
export function uploadLines(upload: Upload): string[] {
  const { platform, column, file, filled, held, unmatched, missing, notes } = upload;
  return [
    `Filled in ${counted(filled.length, "grade")} under "${column}", for ${platform}.`,
    ...(file ? [`The file to upload is ${file}.`] : []),
    ...notes,
    ...held.map(({ id, reason }) => `Left for you: ${id}. ${reason}`),
    ...(unmatched.length > 0
      ? [`Not in the roster: ${listed(unmatched)}. Say whose with --assign ID=STUDENT.`]
      : []),
    // A name may have a comma in it.
    ...(missing.length > 0 ? [`No submission from: ${missing.join("; ")}.`] : []),
  ];
}
