import colours from "picocolors";
import type { Verdict } from "../model/verdict.ts";

/** Users' strings stay text: control characters, and those that reorder a line, are spelt out. */
export function plain(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const MAX_LINE = 400;
const MAX_TEXT = 4000;

/** `plain`, and cut short at what a page can show. */
export function tidy(text: string, most = MAX_TEXT): string {
  return plain(text.length > most ? `${text.slice(0, most)}…` : text);
}

/** `plain`, and cut short at what a terminal line can show. */
export function clipped(text: string): string {
  return tidy(text, MAX_LINE);
}

export function indented(lines: readonly string[], by = 2): string[] {
  return lines.map((line) => line && " ".repeat(by) + line);
}

/** Columns of numbers are aligned to the right, the others to the left. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const columns = rows[0].map((_, column) => rows.map((row) => row[column]));
  const widths = columns.map((cells) => Math.max(...cells.map((cell) => cell.length)));
  const numeric = columns.map((cells) => cells.slice(1).every((cell) => /^(≥?[\d,.]+|no bound)$/.test(cell)));
  return rows.map((row) =>
    row
      .map((cell, i) => (numeric[i] ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join("  ")
      .trimEnd(),
  );
}

const COLOURS = {
  holds: "green",
  refuted: "green",
  violated: "red",
  error: "red",
  sampled: "yellow",
  inconclusive: "yellow",
} as const;

export function painted(verdict: Verdict, coloured: boolean): string {
  return colours.createColors(coloured)[COLOURS[verdict]](verdict);
}

/** The width of a verdict's column, with the gap after it. */
export const VERDICT_COLUMN = "inconclusive  ".length;

export function verdictLine(verdict: Verdict, name: string, coloured: boolean): string {
  return painted(verdict, coloured) + " ".repeat(VERDICT_COLUMN - verdict.length) + plain(name);
}

/** The stories are left to the counterexample files. A trap has no file, so it keeps its story. */
export function jsonWithoutStories(result: object): string {
  const kept = new Set<unknown>();
  function replacer(this: unknown, key: string, value: unknown): unknown {
    if (key === "trap" || kept.has(this)) kept.add(value);
    return key === "story" && !kept.has(this) ? undefined : value;
  }
  return JSON.stringify(result, replacer, 2);
}
