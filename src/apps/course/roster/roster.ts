import { UserError } from "../../../model/base/errors.ts";
import { listed } from "../../../model/base/words.ts";
import { plain } from "../../../report/text.ts";
import { type Format, formatOf, type GradeColumn, indexOf, isPointsRow } from "./formats.ts";
import { type Cells, readSheet, type Sheet } from "./sheet.ts";

export interface Student {
  /** Its place among the sheet's rows. */
  readonly row: number;
  /** "" where the export leaves it out. So is `account`. */
  readonly name: string;
  readonly account: string;
  readonly keys: readonly string[];
  /** The name of their team, or "". */
  readonly team: string;
  /** How messages name them. */
  readonly label: string;
}

/** A platform's gradebook, and the column to fill in. */
export interface Roster {
  readonly file: string;
  readonly sheet: Sheet<Format>;
  readonly column: GradeColumn;
  readonly students: readonly Student[];
  /** The rows that someone added, such as one of totals. The platform would take them for unknown students. */
  readonly strays: readonly Cells[];
}

/** What a spreadsheet's last row may have in place of an id. */
const SUMMARY = /^(grand |sub)?(total|average|median)s?:?$/i;

/** Throws a `UserError` for a file that could not be uploaded, so that it is known before anyone is graded. */
export function readRoster(file: string, column?: string, groups?: string): Roster {
  const sheet = readSheet(file, formatOf);
  if (sheet === undefined)
    throw new UserError(
      `${file} is not a gradebook as a platform exports it in English. Its header needs Student, ID and Section (Canvas), Identifier and Grade (Moodle's grading worksheet), Username and Student ID (Blackboard), or Username or OrgDefinedId with End-of-Line Indicator (Brightspace)`,
    );
  const { platform, lacks } = sheet.kind;
  const lack = lacks?.(sheet.header);
  if (lack) throw new UserError(`${platform} would refuse ${file}: ${lack}. Use the export as it came`);
  if (groups !== undefined && platform !== "Canvas")
    throw new UserError(`--groups is for Canvas, and ${file} is from ${platform}`);
  const teams = groups === undefined ? undefined : readTeams(groups);
  const students = sheet.rows.flatMap((cells, row) => studentIn(sheet, cells, row, teams) ?? []);
  if (students.length === 0) throw new UserError(`${file} lists no students`);
  const own = new Set(students.map(({ row }) => row));
  // Under its header, Canvas has a row of points and may have one, with no name, that says how grades are posted.
  const isHeading = (cells: Cells) => platform === "Canvas" && (isPointsRow(cells) || cells[0].trim() === "");
  const strays = sheet.rows.filter((cells, row) => !own.has(row) && !isHeading(cells));
  return { file, sheet, column: chosen(file, sheet, column), students, strays };
}

/** Each Canvas id's group. Canvas has these in the export of a group set, and not in its gradebook. */
function readTeams(file: string): Map<string, string> {
  const sheet = readSheet(file, (header) => {
    const columns = ["canvas_user_id", "group_name"].map((name) => indexOf(header, name));
    return columns.includes(-1) ? undefined : columns;
  });
  if (sheet === undefined)
    throw new UserError(`${file} is not Canvas's export of a group set, with canvas_user_id and group_name`);
  const teams = new Map<string, string>();
  for (const [id, team] of sheet.rows.map((cells) => sheet.kind.map((index) => cells[index].trim()))) {
    if (id && (teams.get(id) ?? team) !== team) throw new UserError(plain(`${file} has ${id} in two groups`));
    teams.set(id, team);
  }
  return teams;
}

function studentIn(
  { header, kind }: Sheet<Format>,
  cells: Cells,
  row: number,
  teams?: ReadonlyMap<string, string>,
): Student | undefined {
  // Brightspace puts a # before an id, so that a spreadsheet keeps it as text.
  const cell = (name: string) => (cells[indexOf(header, name)] ?? "").trim().replace(/^#/, "");
  const name = kind.names.map(cell).filter(Boolean).join(" ");
  const keys = kind.keys.map(cell).filter(Boolean);
  const key = cell(kind.account) || keys[0];
  if (isPointsRow(cells) || !key || SUMMARY.test(key) || SUMMARY.test(name)) return undefined;
  // Moodle's is "Participant 11".
  const isMoodle = kind.platform === "Moodle";
  const account = isMoodle ? cell(kind.account).replace(/^\D+/, "") : cell(kind.account);
  if (isMoodle && account === "") return undefined;
  const team = isMoodle ? cell("Group") : (account && teams?.get(account)) || "";
  return { row, name, account, keys, team, label: name ? `${name} (${key})` : key };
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
