import { counted, listed } from "../../../model/base/words.ts";
import { plain, table } from "../../../report/text.ts";
import { studentView } from "./feedback.ts";
import { tally } from "./groups.ts";
import { type GradeResult, isUngraded, outOf } from "./results.ts";
import { screenLines } from "./screen.ts";
import { uploadLines } from "./upload-text.ts";

const MAX_MESSAGE = 120;
/** Where the output is no terminal. */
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
    const screen = {
      rows: rows - notes.length - (recorded.length && recorded.length + 1),
      columns,
      coloured,
    };
    const feedback = screenLines(studentView(grade), grade.feedback, screen);
    return paragraphs(notes.map(plain), feedback, recorded, stopped);
  }
  const rows = submissions.map((grade) => {
    const message = plain(grade.message);
    return [
      grade.late ? `${grade.id} (late)` : grade.id,
      grade.status,
      isUngraded(grade) ? "" : outOf(grade),
      message.length > MAX_MESSAGE ? `${message.slice(0, MAX_MESSAGE)}…` : message,
    ];
  });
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
