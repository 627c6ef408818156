// All that a student is shown goes through `studentView`.
import type { Verdict } from "../../../model/verdict.ts";
import { counterexampleLines } from "../../../report/result-text.ts";
import { indented, plain, VERDICT_COLUMN, verdictLine } from "../../../report/text.ts";
import { pointsOf, type Status } from "../marking/grade.ts";
import { type GradedSubmission, outOf, type ReportedProperty } from "./results.ts";

/** The same whatever became of the hidden properties. */
export interface StudentView {
  readonly id: string;
  readonly status: Status;
  readonly score: number;
  readonly maxScore: number;
  readonly properties: readonly ReportedProperty[];
  /** The outcome, and then remarks. */
  readonly summary: readonly string[];
  readonly log: string;
}

export function studentView(grade: GradedSubmission): StudentView {
  const properties = grade.properties.filter(({ hidden }) => !hidden);
  // A log shows which networks were tried, and an instructor who hides properties may not want that known.
  const log = properties.length < grade.properties.length ? "" : grade.log;
  const remarks = log === grade.log ? [] : ["What your code printed is not shown."];
  return {
    id: grade.id,
    status: grade.studentStatus ?? grade.status,
    ...pointsOf(properties),
    properties,
    summary: [grade.studentMessage, ...grade.notes, ...remarks].flatMap(linesOf),
    log,
  };
}

/** `shown` gives a saved file's path as the reader needs it. */
export function feedbackLines(
  view: StudentView,
  shown: (file: string) => string,
  coloured = false,
): string[] {
  const properties = view.status === "invalid" ? [] : view.properties;
  const sections = [
    markLines(properties, coloured),
    ...properties.map((property) => storyOf(property, shown)),
    logLines(view.log),
  ].filter((lines) => lines.length > 0);
  return [
    `${view.id}: ${view.status}, ${outOf(view)}`,
    ...indented([...view.summary, ...sections.flatMap((lines) => ["", ...lines])]),
  ];
}

/** What is said of all the properties with one verdict is said once, so that the failures stand out. */
function markLines(properties: readonly ReportedProperty[], coloured: boolean): string[] {
  const width = Math.max(...properties.map((property) => outOf(property).length));
  const shared = new Map<Verdict, string>();
  for (const { verdict, message } of properties) {
    const alike = properties.filter((other) => other.verdict === verdict);
    if (alike.length > 1 && alike.every((other) => other.message === message)) shared.set(verdict, message);
  }
  return [
    ...properties.flatMap((property) => [
      `${outOf(property).padStart(width)}  ${verdictLine(property.verdict, property.name, coloured)}`,
      ...indented(shared.has(property.verdict) ? [] : linesOf(property.message), width + VERDICT_COLUMN + 4),
    ]),
    ...[...shared].flatMap(([verdict, message]) => linesOf(`For each "${verdict}": ${message}`)),
  ];
}

export function storyOf(
  { name, counterexample, page }: ReportedProperty,
  shown = (file: string) => file,
): string[] {
  if (counterexample === undefined) return [];
  const file = counterexample.file && shown(counterexample.file);
  return [
    ...counterexampleLines(name, { ...counterexample, file }),
    ...(page ? [plain(`Step through it in ${shown(page)}`)] : []),
  ];
}

export function logLines(log: string): string[] {
  return log === "" ? [] : ["Your code logged:", ...indented(linesOf(log.trimEnd()))];
}

export function linesOf(text: string): string[] {
  return text.split("\n").map(plain);
}
