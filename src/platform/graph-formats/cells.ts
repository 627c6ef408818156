import { within } from "../../model/network/link-list.ts";
import { parseUid } from "../../model/network/notation.ts";

const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
/** What a spreadsheet or pandas leaves in place of a value. */
export const NO_VALUE = /^(N\/A|n\/a|NaN|(REF|NAME|VALUE|NUM|NULL|DIV\/0)[!?])$/;

export const WEIGHT_NAME = /^(edge|link)?(w|weights?|costs?|length|distance)$/;

/** The name of a column or attribute in lower case, without punctuation or a unit in brackets. */
export const bareName = (cell: string) => cell.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, "");

export const namesWeight = (name: string) => WEIGHT_NAME.test(bareName(name));

export function isNumber(cell: string | undefined): boolean {
  return cell !== undefined && NUMBER.test(cell);
}

/** A column of whole numbers is often saved as 1.0 or 1.0e+00. From 1e+11 a spreadsheet has dropped digits. */
export function uidIn(cell: string, line: number | undefined): number {
  const isScientific = /^\d(\.\d+)?e\+\d+$/i.test(cell) && Number(cell) < 1e11;
  const word = isScientific ? String(Number(cell)) : cell.replace(/^(\d+)[.,]00?$/, "$1");
  return within(`line ${line}`, () => parseUid(word));
}

/** A weight, or why it is none. `dotMayGroup` is for tables from places that write a thousand as 1.000. */
export function weightIn(cell: string | undefined, dotMayGroup = false): number | string | undefined {
  if (!cell) return undefined;
  const weight = Number(cell.replace(",", "."));
  if (!isNumber(cell) || !Number.isFinite(weight)) return `the weight ${quoted(cell)} is not a number`;
  const mark = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/.exec(cell)?.[1];
  if (mark === undefined || (mark === "." && !dotMayGroup)) return weight;
  const whole = cell.replace(mark, "");
  return `the weight ${cell} could be ${whole} or ${weight}. Write ${whole} or ${cell}0`;
}

export function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 40));
}

/** A number that labels an edge may be its weight, or anything else. */
export function labelAsWeight(label: string | undefined): string | undefined {
  return isNumber(label) ? `the label ${label} may be a weight. Give it as the edge's "weight"` : undefined;
}
