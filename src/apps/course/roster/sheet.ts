// A gradebook's cells, as a platform exports them or as Excel saves them again.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { CsvError, parse } from "csv-parse/sync";
import { UserError } from "../../../model/base/errors.ts";
import { fileSize } from "../../../platform/files.ts";
import { megabytes } from "../intake/item.ts";

export type Cells = readonly string[];

export interface Sheet<Kind> {
  readonly kind: Kind;
  readonly header: Cells;
  /** Each is as long as the header, and none is empty. */
  readonly rows: readonly Cells[];
  readonly delimiter: string;
  readonly hasBom: boolean;
}

const MAX_BYTES = 20_000_000;
const DELIMITERS = [",", ";", "\t"];
/** A title, or Excel's `sep=;`, may stand above the header. */
const HEADER_LINES = 10;
/** How .xlsx and .ods files start, and then .xls. */
const WORKBOOK = /^(504b0304|d0cf11e0)/;

/** The table under the first line that `kindOf` knows for a header, if there is one. */
export function readSheet<Kind>(
  file: string,
  kindOf: (header: Cells) => Kind | undefined,
): Sheet<Kind> | undefined {
  const size = fileSize(file);
  if (size === undefined) throw new UserError(`there is no file ${file}`);
  if (size > MAX_BYTES) throw new UserError(`${file} is over ${megabytes(MAX_BYTES)}, so it is no gradebook`);
  const bytes = readFileSync(file);
  const start = bytes.toString("hex", 0, 4);
  if (WORKBOOK.test(start)) throw new UserError(`${file} is a workbook or a zip. Save the gradebook as CSV`);
  // Excel's plain "CSV" is in the Windows code page. A byte order mark overrules either guess.
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
  for (const delimiter of DELIMITERS) {
    const top = records(text, delimiter, HEADER_LINES);
    const place = top.findIndex((cells) => kindOf(cells) !== undefined);
    if (place < 0) continue;
    const all = strictRecords(file, text, delimiter).slice(place);
    const [header, ...rows] = withoutSpareColumns(file, all);
    const hasBom = /^(efbbbf|fffe|feff)/.test(start);
    return { kind: kindOf(header) as Kind, header, rows, delimiter, hasBom };
  }
  return undefined;
}

function records(text: string, delimiter: string, to?: number): string[][] {
  return parse(text, {
    delimiter,
    to,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    // While the delimiter is only being tried, a line that does not fit it says nothing.
    skip_records_with_error: to !== undefined,
  });
}

function strictRecords(file: string, text: string, delimiter: string): string[][] {
  try {
    return records(text, delimiter);
  } catch (error) {
    throw error instanceof CsvError ? new UserError(`${file} is damaged: ${error.message}`) : error;
  }
}

/** A spreadsheet drops empty cells from the ends of lines, and adds them for a column that was once touched. */
function withoutSpareColumns(file: string, all: readonly Cells[]): Cells[] {
  const width = all[0].findLastIndex((cell) => cell.trim() !== "") + 1;
  const long = all.find((cells) => cells.slice(width).some((cell) => cell.trim() !== ""));
  // Its cells may have slipped, and a grade would then go into another's column.
  if (long)
    throw new UserError(`${file}: the row that starts with "${long[0]}" has more cells than the header`);
  return all.map((cells) => Array.from({ length: width }, (_, column) => cells[column] ?? ""));
}

/** With a decimal point or a decimal comma. Platforms write two or more decimals, so "1,000.00" is a thousand. */
export function numberIn(cell: string): number | undefined {
  const parts = /^(\d[\d.,]*?)(?:[.,](\d+))?$/.exec(cell.replace(/\s/g, ""));
  return parts ? Number(`${parts[1].replace(/[.,]/g, "")}.${parts[2] ?? 0}`) : undefined;
}
