import { CsvError, parse } from "csv-parse/sync";
import { userErrorAt } from "../../model/network/link-list.ts";
import { checkSize } from "../../model/network/notation.ts";
import { isNumber, quoted } from "./cells.ts";

export interface Row {
  readonly line: number;
  /** The empty cells at the end are left out. */
  readonly cells: readonly string[];
  /** NetworkX ends a line with the link's attributes, as in {'weight': 3}. */
  readonly attributes?: { readonly weight?: string };
}

export interface Table {
  readonly delimiter: string;
  readonly rows: readonly Row[];
  /** The lines that have only empty cells, and no comment. */
  readonly emptyLines: readonly number[];
}

/** A comma is last because it may be a decimal mark. */
const DELIMITERS = ["\t", ";", "|", ","];
/** The # of a cell such as #N/A, which must not hide its row as a comment. */
const SPREADSHEET_ERROR = /#(?=N\/A\b|[A-Z/0]{3,8}[!?])/g;
/** Room for a title and a header in the count of lines, which is made before any parsing. */
const HEADING_LINES = 100;

const DICTIONARY = /^([^#{]*[\s,;|])\{(\s*(?:['"\d].*)?)\}\s*(?:#.*)?$/;
/** NumPy's numbers print as np.float64(1.5). */
const WEIGHT_ENTRY = /(?:^|,)\s*['"]weight['"]:\s*(?:[\w.]+\()?['"]?([^,'")]*)/;

/** The rows that have something in them. Lines end in "\n". */
export function tableOf(text: string): Table {
  const attributes = new Map<number, Row["attributes"]>();
  const lines = withoutBrackets(text)
    .replace(SPREADSHEET_ERROR, "")
    .split("\n")
    .map((line, index) => {
      const [, link = line, entries] = DICTIONARY.exec(line) ?? [];
      if (entries !== undefined)
        attributes.set(index + 1, {
          weight: WEIGHT_ENTRY.exec(entries.replace(/\{[^{}]*\}/g, ""))?.[1].trim(),
        });
      return withoutRemarks(link);
    });
  const filled = lines.filter((line) => /[^\s,;]/.test(line));
  checkSize(1, filled.length - HEADING_LINES);
  const delimiter = delimiterOf(filled);
  const rows = recordsOf(lines.join("\n"), delimiter).filter(({ cells }) => cells.length > 0);
  const margin = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
  return {
    delimiter,
    emptyLines: text.split("\n").flatMap((line, index) => (/^[\s,;|"]*$/.test(line) ? index + 1 : [])),
    rows: rows.map(({ line, cells }) => ({
      line,
      cells: cells.slice(margin),
      attributes: attributes.get(line),
    })),
  };
}

export function isPair({ cells }: Row): boolean {
  return cells.slice(0, 2).filter(isNumber).length === 2;
}

export function titleOrLink(row: Row): Error {
  const cause = `${quoted(row.cells.join(" "))} is not a link between two uids, as the lines below are`;
  return userErrorAt(row, `${cause}. If it is a title, start it with #`);
}

/** Turns a list, or a list of rows, as Python, NumPy and JSON print them, into plain lines. */
function withoutBrackets(text: string): string {
  const body = text.trim();
  if (!/^\[\s*[[(\d]/.test(body) || !body.endsWith("]")) return text;
  return text
    .replace(/(?<=[\])])[ \t]*,?[ \t]*(?=[[(])/g, "\n")
    .replace(/[[(][^[\]()]*[\])],?/g, (row) => row.replace(/\n/g, " ").replace(/,$/, ""))
    .replace(/[[\]()]/g, "");
}

function withoutRemarks(line: string): string {
  // A column of row numbers may be headed "#".
  if (/^#[,;\t].*\b(from|source)\b/i.test(line)) return `id${line.slice(1)}`;
  if (/^\s*("?#|%|\/\/|```)/.test(line)) return "";
  return line.includes('"') ? line : line.replace(/(#|\/\/).*/, "").replace(/;\s*$/, "");
}

/** The delimiter that stands between two cells on most lines with a number, or else a space. */
function delimiterOf(lines: readonly string[]): string {
  const first = lines.slice(0, 1000);
  const withNumbers = first.filter((line) => /\d/.test(line));
  // Among links between names, the only number may be in a title.
  const bodies = (/\d/.test(first.at(-1) ?? "") ? withNumbers : first).map((line) =>
    line
      .trim()
      .replace(/"[^"]*"/g, '""')
      .slice(0, -1),
  );
  const counts = DELIMITERS.map((delimiter) => bodies.filter((line) => line.includes(delimiter)).length);
  const most = Math.max(...counts);
  return most > 0 && 2 * most >= bodies.length ? DELIMITERS[counts.indexOf(most)] : " ";
}

function recordsOf(text: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  try {
    parse(delimiter === " " ? text.replace(/[^\S\n]/g, " ") : text, {
      delimiter,
      record_delimiter: "\n",
      comment: "#",
      trim: delimiter !== " " && delimiter !== "\t",
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      on_record(record: string[], { lines }) {
        rows.push({ line: lines, cells: tidy(record, delimiter) });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const after = rows.at(-1)?.line ?? 0;
    const line = text.split("\n").findIndex((each, index) => index >= after && each.includes('"')) + 1;
    throw userErrorAt({ line }, "a quotation mark is not closed at the end of its cell");
  }
  return rows;
}

function tidy(record: readonly string[], delimiter: string): string[] {
  const cells = record.map((cell) => cell.trim().replace(/^'(.*)'$/, "$1"));
  const filled = cells.filter(Boolean);
  // A list that was typed by hand may change its delimiter from line to line, or end each with one.
  const typed = filled.join(" ");
  const isTyped = filled.length === 1 || (delimiter === " " && /^\d+ ?[,;]|[,;]$/.test(typed));
  if (isTyped && /^\d[\d\s,;.]*$/.test(typed)) return typed.split(/[\s,;]+/).filter(Boolean);
  return delimiter === " " ? filled : cells.slice(0, cells.findLastIndex(Boolean) + 1);
}
