import { UserError } from "../../base/errors.ts";
import { listed } from "../../base/words.ts";
import { plain } from "../../report/text.ts";
import { type Format, formatOf, type GradeColumn, indexOf, isPointsRow } from "./formats.ts";
import { type Cells, readSheet, type Sheet } from "./sheet.ts";

export interface Student {
  /** Its place among the sheet's rows. */
  readonly row: number;
  /** "" where the export leaves it out. So is `account`. */
  readonly name: string;
  readonly account: string;
  readonly keys: readonly string[];
  /** How messages name them. */
  readonly label: string;
}

/** A platform's gradebook, and the column to fill in. */
export interface Roster {
  readonly file: string;
  readonly sheet: Sheet<Format>;
  readonly column: GradeColumn;
  readonly students: readonly Student[];
}

/** Throws a `UserError` for a file that could not be uploaded, so that it is known before anyone is graded. */
export function readRoster(file: string, column?: string): Roster {
  const sheet = readSheet(file, formatOf);
  if (sheet === undefined)
    throw new UserError(
      `${file} is not a gradebook as a platform exports it in English. Its header needs Student, ID and Section (Canvas), Identifier and Grade (Moodle's grading worksheet), Username and Student ID (Blackboard), or Username or OrgDefinedId with End-of-Line Indicator (Brightspace)`,
    );
  const students = sheet.rows.flatMap((cells, row) => studentIn(sheet, cells, row) ?? []);
  if (students.length === 0) throw new UserError(`${file} lists no students`);
  return { file, sheet, column: chosen(file, sheet, column), students };
}

function studentIn({ header, kind }: Sheet<Format>, cells: Cells, row: number): Student | undefined {
  // Brightspace puts a # before an id, so that a spreadsheet keeps it as text.
  const cell = (name: string) => (cells[indexOf(header, name)] ?? "").trim().replace(/^#/, "");
  const name = kind.names.map(cell).filter(Boolean).join(" ");
  const keys = kind.keys.map(cell).filter(Boolean);
  const key = cell(kind.account) || keys[0];
  // Under its header, Canvas has a row of points and may have one that says how grades are posted.
  if (isPointsRow(cells) || !(key || name)) return undefined;
  // Moodle's is "Participant 11".
  const account = kind.platform === "Moodle" ? cell(kind.account).replace(/^\D+/, "") : cell(kind.account);
  return { row, name, account, keys, label: name && key ? `${name} (${key})` : name || key };
}

function chosen(file: string, { header, rows, kind }: Sheet<Format>, wanted?: string): GradeColumn {
  const columns = kind.columns(header, rows);
  if (columns.length === 0)
    throw new UserError(
      `${file} has no column for points. Add the assignment in ${kind.platform}, and export its points`,
    );
  const fold = (text: string) => text.trim().normalize().toLowerCase();
  const named = (name: (column: GradeColumn) => string) =>
    columns.filter((column) => fold(name(column)) === fold(wanted ?? ""));
  const ofPoints = columns.filter(({ holds }) => holds === undefined);
  const tries =
    wanted === undefined
      ? [ofPoints, columns]
      : [
          named(({ index }) => header[index]),
          named(({ title }) => title),
          named(({ index }) => header[index].replace(/\s*<.*>\s*$/s, "")),
        ];
  const found = tries.find((each) => each.length > 0) ?? [];
  if (found.length !== 1) {
    const offered = found.length > 0 ? found : columns;
    const isShared = (title: string) =>
      offered.filter((other) => fold(other.title) === fold(title)).length > 1;
    const names = offered.map(({ title, index }) => `"${isShared(title) ? header[index] : title}"`);
    const problem = found.length > 0 ? "several columns that could take the grades" : `no column "${wanted}"`;
    throw new UserError(plain(`${file} has ${problem}. Choose with --column from ${listed(names)}`));
  }
  const [{ title, holds }] = found;
  if (holds === undefined) return found[0];
  throw new UserError(
    plain(
      `"${title}" in ${file} holds no points (${holds}). Have ${kind.platform} show it as points, and export it again`,
    ),
  );
}
