// The platform's own export, with the grades filled in.
import { stringify } from "csv-stringify/sync";
import { counted, listed } from "../../../model/base/words.ts";
import type { Account } from "../intake/names.ts";
import type { Row } from "../ledger/ledger.ts";
import { type GradedSubmission, isUngraded, outOf, type Upload } from "../ledger/results.ts";
import { indexOf } from "./formats.ts";
import { keyOf, matchStudents } from "./match-students.ts";
import type { Roster, Student } from "./roster.ts";
import { numberIn } from "./sheet.ts";

/** The instructor has excused them, or the assignment is not theirs. */
const EXEMPT = /^(ex|excused|exempt(ed)?|n\/a)$/i;

/** How Excel saves a number of 12 digits or more. The rest of them are lost. */
const ROUNDED = /^\d([.,]\d+)?E\+\d+$/i;

/** A cell that gets no grade stays as it was, since Canvas takes a blank for a grade to remove. */
export function fillRoster(roster: Roster, entries: readonly Row[]): { text: string; upload: Upload } {
  const { sheet, column, students, strays } = roster;
  const rows = withDecimalPoints(roster);
  const matches = matchStudents(roster, entries);
  const claims = new Map<Student, string[]>();
  for (const [place, found] of matches.entries())
    for (const student of found.students)
      claims.set(student, [...(claims.get(student) ?? []), entries[place].grade.id]);

  const filled: string[] = [];
  const unmatched: string[] = [];
  const held: Upload["held"][number][] = [];
  const notes = new Set<string>();
  for (const [place, { grade, account }] of entries.entries()) {
    const { students: members, doubt } = matches[place];
    if (doubt) held.push({ id: grade.id, reason: doubt });
    else if (members.length === 0) unmatched.push(grade.id);
    else if (members.length > 1)
      notes.add(`${grade.id} is the team of ${members.map(({ label }) => label).join("; ")}.`);
    for (const student of doubt ? [] : members) {
      const reason = whyHeld(roster, grade, student, claims.get(student) ?? []);
      if (reason) {
        held.push({ id: grade.id, reason });
        continue;
      }
      const cells = rows[student.row];
      const points = scaled(grade, column.outOf, notes);
      const before = numberIn(cells[column.index]);
      if (before !== undefined && before !== points)
        notes.add(`In the roster, ${student.label} had ${before}, and now has ${points}.`);
      cells[column.index] = String(points);
      restoreUsername(roster, cells, account);
      filled.push(grade.id);
    }
  }
  const missing = students.filter((student) => !claims.has(student)).map(({ label }) => label);
  const { platform } = sheet.kind;
  if (platform === "Brightspace" && unmatched.length > 0 && students.every(({ name }) => name === ""))
    notes.add("Brightspace's download goes by name, so export the grades with First Name and Last Name.");
  const rounded = students.filter(({ keys }) => keys.some((key) => ROUNDED.test(key)));
  if (rounded.length > 0)
    notes.add(
      `A spreadsheet has rounded the ids of ${counted(rounded.length, "student")}, such as ${rounded[0].keys.find((key) => ROUNDED.test(key))}, so ${platform} may not know them. Use the export as it came.`,
    );
  for (const cells of strays) notes.add(`Left out the row "${cells.find(Boolean)}", which is no student's.`);
  const kept = rows.filter((_, row) => !strays.includes(sheet.rows[row]));
  const text = stringify([sheet.header.map((cell) => cell.trim()), ...kept], {
    bom: sheet.hasBom,
    record_delimiter: "windows",
    quoted_match: /[\r\n;]/,
    // Blackboard asks for quotes around every cell.
    quoted: platform === "Blackboard",
  });
  const upload = { platform, column: column.title, filled, held, unmatched, missing, notes: [...notes] };
  return { text, upload };
}

/** The grade's points out of the column's total. */
function scaled(
  { score, maxScore }: GradedSubmission,
  total: number | undefined,
  notes: Set<string>,
): number {
  if (!total)
    notes.add(`The roster does not say what the column is out of, so points are out of ${maxScore}.`);
  if (!total || maxScore <= 0 || total === maxScore) return score;
  notes.add(`The column is out of ${total}, so points are scaled from ${maxScore}.`);
  return Number(((score * total) / maxScore).toFixed(2));
}

function whyHeld(
  { sheet: { header, rows }, column }: Roster,
  grade: GradedSubmission,
  { label, row }: Student,
  claims: readonly string[],
): string | undefined {
  if (claims.length > 1)
    return `${label} has several submissions: ${listed(claims)}. Remove one with --drop.`;
  if (isUngraded(grade)) return `${label} is not graded.`;
  if (grade.flagged) return `${label} has ${outOf(grade)}, which is flagged.`;
  const cell = rows[row][column.index].trim();
  if (EXEMPT.test(cell)) return `${label} has ${outOf(grade)}, but is marked ${cell}.`;
  const isLocked = /^no$/i.test(rows[row][indexOf(header, "Grade can be changed")]?.trim() ?? "");
  return isLocked ? `${label} has ${outOf(grade)}, but the grade is locked.` : undefined;
}

/** Where Excel parts cells with semicolons, it writes 7,5. The upload has commas, which every platform takes. */
function withDecimalPoints({ sheet: { header, rows, delimiter, kind } }: Roster): string[][] {
  const graded = delimiter === "," ? [] : kind.columns(header, rows).map(({ index }) => index);
  return rows.map((cells) =>
    cells.map((cell, index) => (graded.includes(index) ? cell.replace(/^(-?\d+),(\d+)$/, "$1.$2") : cell)),
  );
}

/** Blackboard would not know 0042 as the 42 that Excel made of it. The download still has the zeros. */
function restoreUsername({ sheet }: Roster, cells: string[], account?: Account): void {
  const index = indexOf(sheet.header, "Username");
  if (account?.platform !== "Blackboard" || !/^0\d+$/.test(account.number)) return;
  if (keyOf(account.number) === cells[index]) cells[index] = account.number;
}
