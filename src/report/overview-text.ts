import type { SpecResult } from "../check/results.ts";
import { listed } from "../model/base/words.ts";
import { indented, plain, table, VERDICT_COLUMN, verdictLine } from "./text.ts";

/** The properties that a check of many specs ends on, and the commands that it suggests. */
export interface Highlights {
  readonly invariants: readonly {
    readonly title: string;
    readonly spec: string;
    readonly property: string;
  }[];
  readonly next: readonly { readonly command: string; readonly purpose: string }[];
}

export function overviewLines(
  results: readonly SpecResult[],
  { invariants, next }: Highlights,
  coloured: boolean,
): string[] {
  const shown = invariants.flatMap(({ title, spec, property }) => {
    const result = results.find(({ name }) => name === spec);
    const own = result?.properties.find(({ name }) => name === property);
    if (result === undefined || own === undefined) return [];
    const where = `${spec}, on ${own.scope ?? result.scope}`;
    return [
      verdictLine(own.verdict, `${title}: ${where}`, coloured),
      ...indented([plain(`"${property}"`)], VERDICT_COLUMN + 2),
    ];
  });
  const commands = table(next.map(({ command, purpose }) => [`npx ringleader ${command}`, purpose]));
  return [
    ...section("Claims that were refuted, as docs/lectures/claims.md explains", refutedClaims(results)),
    ...section("The core invariants", shown),
    ...section("Try next", commands),
  ];
}

/** Several variants of an algorithm may break one claim. */
function refutedClaims(results: readonly SpecResult[]): string[] {
  const specs = new Map<string, string[]>();
  for (const { name: spec, properties } of results) {
    for (const { name, verdict } of properties)
      if (verdict === "refuted") specs.set(name, [...(specs.get(name) ?? []), spec]);
  }
  return [...specs].map(([claim, names]) => plain(`"${claim}", by ${listed(names)}`));
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ["", heading, ...indented(lines)];
}
