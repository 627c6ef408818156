// A student's feedback as text: whole, and cut to fit a terminal. All that a student sees goes through `studentView`.

import { NO_EXCEPTION } from "../../../model/spec.ts";
import type { Verdict } from "../../../model/verdict.ts";
import { counterexampleLines } from "../../../report/result-text.ts";
import { namesIn } from "../../../report/step-text.ts";
import { conclusion, storyLines } from "../../../report/story-text.ts";
import { indented, plain, tidy, VERDICT_COLUMN, verdictLine } from "../../../report/text.ts";
import type { Story } from "../../../trace/story.ts";
import { type GradedSubmission, isMet, outOf, type ReportedProperty } from "../ledger/results.ts";
import { pointsOf, type Status } from "../marking/grade.ts";
import { settingOf } from "../marking/scoring.ts";

/** What a student sees of a grade. It is the same whatever became of the hidden properties. */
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
      markLine(property, width, coloured),
      ...indented(shared.has(property.verdict) ? [] : linesOf(property.message), width + VERDICT_COLUMN + 4),
    ]),
    ...[...shared].flatMap(([verdict, message]) => linesOf(`For each "${verdict}": ${message}`)),
  ];
}

function markLine(property: ReportedProperty, width: number, coloured: boolean): string {
  return `${outOf(property).padStart(width)}  ${verdictLine(property.verdict, property.name, coloured)}`;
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

function linesOf(text: string): string[] {
  return text.split("\n").map(plain);
}

export interface Screen {
  readonly rows: number;
  readonly columns: number;
  readonly coloured: boolean;
}

const LOG_LINES = { passing: 20, failing: 4 };
/** However small the screen, this many lines of the run are shown. */
const MIN_STORY_LINES = 4;
const MAX_SETTING = 100;

/** The feedback, cut to fit the screen. `file` is where the whole of it is. */
export function screenLines(view: StudentView, file: string | undefined, screen: Screen): string[] {
  const failure = mostUseful(view.properties);
  const story = failure?.counterexample?.story;
  if (!failure || !story?.failure) {
    const log = startOf(view.log, LOG_LINES.passing, file);
    return feedbackLines({ ...view, log }, (path) => path, screen.coloured);
  }
  const head = [
    `${view.id}: ${view.status}, ${outOf(view)}`,
    ...indented([...view.summary, "", ...briefMarkLines(view.properties, screen.coloured), ""]),
    ...indented([plain(`"${failure.name}" fails ${settingOf(story, MAX_SETTING)}.`)]),
  ];
  const tail = indented([
    ...indented([plain(conclusion(story, story.failure))]),
    "",
    ...linkLines(failure, story, file),
    ...logLines(startOf(view.log, LOG_LINES.failing, file)),
  ]);
  // A long line wraps, and the prompt needs a row too.
  const height = (line: string) => Math.ceil((line.length || 1) / screen.columns);
  const used = [...head, ...tail].reduce((rows, line) => rows + height(line), 1);
  const run = excerpt(story, Math.max(MIN_STORY_LINES, screen.rows - used));
  const clipped = run.map((line) => tidy(line, screen.columns - 5));
  return [...head, ...indented(clipped, 4), ...tail];
}

/** The failure to show: an exception, or else the smallest failure, and of equal ones the first in the spec. */
function mostUseful(properties: readonly ReportedProperty[]): ReportedProperty | undefined {
  const failures = properties.flatMap((property) =>
    property.counterexample ? [{ property, ...property.counterexample }] : [],
  );
  const [smallest] = failures.sort((a, b) => a.nodes - b.nodes || a.steps - b.steps);
  return (failures.find(({ property }) => property.name === NO_EXCEPTION) ?? smallest)?.property;
}

/** Properties with full marks share a line, and so do those that are marked down for one reason. */
function briefMarkLines(properties: readonly ReportedProperty[], coloured: boolean): string[] {
  const lost = properties.filter((property) => !isMet(property));
  const met = properties.filter(isMet);
  const width = Math.max(...lost.map((property) => outOf(property).length));
  const reasonOf = (property: ReportedProperty) =>
    property.reason ?? (property.counterexample ? "" : property.message);
  const groups = [...new Set(lost.map(reasonOf))].flatMap((reason) => [
    ...lost.filter((each) => reasonOf(each) === reason).map((each) => markLine(each, width, coloured)),
    ...(reason ? indented(linesOf(reason), width + 2) : []),
  ]);
  const rest = met.length === 1 ? `"${plain(met[0].name)}"` : `the other ${met.length} properties`;
  return [...groups, ...(met.length > 0 ? [`Full marks for ${rest}.`] : [])];
}

/** The run without its conclusion. One that is too long is narrowed to the node to blame, and then to its end. */
function excerpt(story: Story, room: number): string[] {
  const whole = storyLines(story).slice(0, -1);
  if (whole.length <= room) return whole;
  const [node] = story.failure?.nodes ?? [];
  const lines = node === undefined ? whole : storyLines(story, node).slice(0, -1);
  const what = node === undefined ? "the run" : `the run at node ${namesIn(story.network)[node]}`;
  return lines.length < room
    ? [`… only ${what}:`, ...lines]
    : [`… the end of ${what}:`, ...lines.slice(1 - room)];
}

function linkLines({ page, counterexample }: ReportedProperty, story: Story, file?: string): string[] {
  const node = namesIn(story.network)[story.failure?.nodes[0] ?? 0];
  const saved = counterexample?.file;
  return [
    ...(page ? [`Step through it in ${page}`] : []),
    ...(saved ? [`Saved as ${saved}`] : []),
    ...(saved && story.kind !== "machine"
      ? [`To follow one node, replay that file with --node ${node}`]
      : []),
    ...(file ? [`Every mark and run is in ${file}`] : []),
  ].map(plain);
}

function startOf(log: string, most: number, file: string | undefined): string {
  const lines = log.trimEnd().split("\n");
  if (file === undefined || lines.length <= most) return log;
  return [...lines.slice(0, most), `… (the rest is in ${file})`].join("\n");
}
