import type { SpecResult } from "../../check/results.ts";
import { type Verdict, worst } from "../../model/verdict.ts";
import { resultLines } from "../../report/result-text.ts";
import { jsonWithoutStories, plain } from "../../report/text.ts";
import { writeOut } from "./stdout.ts";

export const EXIT_CODES: Record<Verdict, number> = {
  holds: 0,
  sampled: 0,
  refuted: 0,
  violated: 1,
  error: 2,
  inconclusive: 3,
};

export const COLOURED = process.stdout.hasColors?.() ?? false;

export function print(lines: readonly string[]): void {
  writeOut(`${lines.join("\n")}\n`);
}

/** Prints each result as it comes, or all of them as JSON at the end, and sets the exit code. */
export async function report(
  results: AsyncIterable<SpecResult> | Iterable<SpecResult>,
  json = false,
  linesOf = resultLines,
): Promise<SpecResult[]> {
  const all: SpecResult[] = [];
  for await (const result of results) {
    all.push(result);
    if (!json) print(linesOf(result, COLOURED));
    else if (result.message) console.error(plain(`${result.name}: ${result.message}`));
  }
  if (json) print([jsonWithoutStories({ specs: all })]);
  process.exitCode = EXIT_CODES[worst(all.map(({ verdict }) => verdict))];
  return all;
}
