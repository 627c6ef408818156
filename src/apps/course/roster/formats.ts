// What each platform's gradebook looks like.
import type { Account } from "../intake/names.ts";
import { type Cells, numberIn } from "./sheet.ts";

export interface GradeColumn {
  readonly index: number;
  /** The header, without what the platform adds to the item's name. */
  readonly title: string;
  readonly outOf?: number;
  /** What it holds, if that is not points. */
  readonly holds?: string;
}

export interface Format {
  readonly platform: Account["platform"];
  fits(header: Cells): boolean;
  /** What the platform's importer demands of the header, if this one falls short of it. */
  lacks?(header: Cells): string | undefined;
  /** The header of the cell by which the platform's download names a student. */
  readonly account: string;
  /** Headers of cells that are one student's alone, and after which a file or folder may be named. */
  readonly keys: readonly string[];
  /** Headers of the parts of a student's name. */
  readonly names: readonly string[];
  columns(header: Cells, rows: readonly Cells[]): GradeColumn[];
}

/** Headers are compared without case, spaces or stops: Brightspace's own pages spell `OrgDefinedId` three ways. */
export function indexOf(header: Cells, name: string): number {
  const bare = (text: string) => text.toLowerCase().replace(/[\s._]/g, "");
  return header.findIndex((cell) => bare(cell) === bare(name));
}

const has = (header: Cells, ...names: string[]) => names.every((name) => indexOf(header, name) >= 0);

function lacking(header: Cells, ...names: string[]): string | undefined {
  const name = names.find((each) => !header.some((cell) => cell.trim() === each));
  return name && `it has no column "${name}", spelled just so`;
}

/** A header's points have no zeros after a decimal mark, so "1,000" is a thousand. */
const ungrouped = (points: string) => points.replace(/^([1-9]\d{0,2})[.,](\d\d0)$/, "$1$2");

/** The columns whose headers match, from the pattern's groups. */
function matching(header: Cells, pattern: RegExp): GradeColumn[] {
  return header.flatMap((cell, index) => {
    const { title, outOf = "", holds } = pattern.exec(cell.trim())?.groups ?? {};
    return title === undefined ? [] : [{ index, title, outOf: numberIn(ungrouped(outOf)), holds }];
  });
}

/** Without its total, a column's grades could not be scaled, so one that is no number is not passed over. */
function total(cell = ""): Pick<GradeColumn, "outOf" | "holds"> {
  const outOf = numberIn(cell);
  return outOf === undefined && cell.trim() !== "" ? { holds: `it is out of "${cell}"` } : { outOf };
}

export const isPointsRow = (cells: Cells) => cells.some((cell) => /^\s*points\spossible\s*$/i.test(cell));

const CANVAS_START =
  /^(Student|LastName,FirstName),ID,(SIS Login ID,|SIS User ID,SIS Login ID,(Integration ID,)?(Root Account,)?)?Section,/;

const canvas: Format = {
  platform: "Canvas",
  fits: (header) => has(header, "ID", "Section") && (has(header, "Student") || has(header, "LastName")),
  lacks: (header) =>
    CANVAS_START.test(`${header.map((cell) => cell.trim())},`)
      ? undefined
      : "its first columns must be Student, ID, any that Canvas put after those, and Section",
  account: "ID",
  keys: ["ID", "SIS User ID", "SIS Login ID"],
  names: ["Student", "FirstName", "LastName"],
  columns(header, rows) {
    const points = rows.find(isPointsRow) ?? [];
    return matching(header, /^(?<title>.*) \(\d+\)$/s)
      .filter(({ index }) => !/read\s+only/i.test(points[index] ?? ""))
      .map((column) => ({ ...column, ...total(points[column.index]) }));
  },
};

const moodle: Format = {
  platform: "Moodle",
  fits: (header) => has(header, "Identifier", "Grade"),
  lacks: (header) => lacking(header, "Identifier", "Grade", "Last modified (grade)"),
  account: "Identifier",
  keys: ["ID number", "Username", "Email address"],
  names: ["Full name"],
  columns(header, rows) {
    const most = rows.map((cells) => cells[indexOf(header, "Maximum grade")]).find((cell) => cell?.trim());
    const points = has(header, "Scale") ? { holds: "a scale" } : total(most);
    return [{ index: indexOf(header, "Grade"), title: "Grade", ...points }];
  },
};

const BRIGHTSPACE_COLUMN =
  /^(?<title>.*) Points Grade(?: <(?:Numeric|(?<holds>\w+))(?: MaxPoints:(?<outOf>[\d.,]+))?.*>)?$/is;

const brightspace: Format = {
  platform: "Brightspace",
  fits: (header) =>
    (has(header, "Username") || has(header, "OrgDefinedId")) &&
    (has(header, "End-of-Line Indicator") || matching(header, BRIGHTSPACE_COLUMN).length > 0),
  lacks: (header) =>
    has(header, "End-of-Line Indicator") ? undefined : 'it has no column "End-of-Line Indicator"',
  account: "OrgDefinedId",
  keys: ["OrgDefinedId", "Username", "Email"],
  names: ["First Name", "Last Name"],
  columns: (header) => matching(header, BRIGHTSPACE_COLUMN),
};

const BLACKBOARD_COLUMN =
  /^(?<title>.*?)\s*(?:\[Total Pts: (?<outOf>[\d.,]+)(?: Score| (?<holds>[^\]]+))?\]\s*)?\|\d+$/is;

const blackboard: Format = {
  platform: "Blackboard",
  fits: (header) =>
    has(header, "Username") && (has(header, "Student ID") || matching(header, BLACKBOARD_COLUMN).length > 0),
  account: "Username",
  keys: ["Username", "Student ID"],
  names: ["First Name", "Last Name"],
  // A total, which Blackboard works out itself, is out of "up to" so many points.
  columns: (header) =>
    matching(header, BLACKBOARD_COLUMN).filter(({ title }) => !/\[Total Pts: up to/i.test(title)),
};

export function formatOf(header: Cells): Format | undefined {
  return [canvas, moodle, brightspace, blackboard].find((format) => format.fits(header));
}
