import type { Story } from "../trace/story.ts";
import { nodeNames, showJson, stepNoun } from "./step-text.ts";
import { indented, table } from "./text.ts";

/** With more, only the latest are drawn. */
const MAX_OPERATIONS = 20;

/** The operations of a run that is not linearizable, as intervals on one line of time. */
export function operationLines(story: Story): string[] {
  const all = story.failure?.operations ?? [];
  const shown = all.slice(-MAX_OPERATIONS);
  if (shown.length === 0) return [];
  const moments = [...new Set(shown.flatMap(({ from, to }) => [from, to ?? from]))].sort((a, b) => a - b);
  const column = (step: number) => 3 * moments.indexOf(step);
  const rows = shown.map(({ node, call, from, result, to }) => {
    const end = to === undefined ? 3 * moments.length : column(to) + 1;
    const bar = `${" ".repeat(column(from))}[${"-".repeat(end - column(from) - 1)}${to === undefined ? ">" : "]"}`;
    const what =
      to === undefined
        ? `from ${stepNoun(story)} ${from}, still pending`
        : `returns ${showJson(result ?? null)}, ${stepNoun(story)}s ${from} to ${to}`;
    return [nodeNames(story, [node]), bar, `${showJson(call)} ${what}`];
  });
  return [
    all.length > shown.length ? `the last ${shown.length} of ${all.length} operations` : "operations",
    ...indented(table(rows)),
  ];
}
