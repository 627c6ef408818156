// One submission's feedback, cut to fit a terminal. The whole of it is in feedback.txt.
import { counted } from "../../../model/base/words.ts";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import { namesIn } from "../../../report/step-text.ts";
import { conclusion, storyLines, storySetting } from "../../../report/story-text.ts";
import { indented, plain, tidy, verdictLine } from "../../../report/text.ts";
import type { Story } from "../../../trace/story.ts";
import { feedbackLines, linesOf, logLines, type StudentView } from "./feedback.ts";
import { isMet, outOf, type ReportedProperty } from "./results.ts";

export interface Screen {
  readonly rows: number;
  readonly columns: number;
  readonly coloured: boolean;
}

const LOG_LINES = { passing: 20, failing: 4 };
/** However small the screen, so much of the run is shown. */
const MIN_STORY_LINES = 4;
const MAX_SETTING = 100;

/** `file` has the whole feedback. */
export function screenLines(view: StudentView, file: string | undefined, screen: Screen): string[] {
  const failure = mostUseful(view.properties);
  const story = failure?.counterexample?.story;
  if (!failure || !story?.failure)
    return feedbackLines(
      { ...view, log: startOf(view.log, LOG_LINES.passing, file) },
      (path) => path,
      screen.coloured,
    );
  const head = [
    `${view.id}: ${view.status}, ${outOf(view)}`,
    ...indented([...view.summary, "", ...markLines(view.properties, screen.coloured), ""]),
    ...indented([plain(`"${failure.name}" fails ${settingOf(story)}.`)]),
  ];
  const tail = indented([
    ...indented([plain(conclusion(story, story.failure))]),
    "",
    ...linkLines(failure, story, file),
    ...logLines(startOf(view.log, LOG_LINES.failing, file)),
  ]);
  // A long line wraps, and the prompt needs a row too.
  const used = [...head, ...tail].reduce(
    (rows, line) => rows + Math.ceil((line.length || 1) / screen.columns),
    1,
  );
  const run = excerpt(story, Math.max(MIN_STORY_LINES, screen.rows - used));
  return [
    ...head,
    ...indented(
      run.map((line) => tidy(line, screen.columns - 5)),
      4,
    ),
    ...tail,
  ];
}

/** An exception hides all else. Otherwise it is the smallest failure, and of equal ones the first in the spec. */
function mostUseful(properties: readonly ReportedProperty[]): ReportedProperty | undefined {
  const failures = properties.flatMap((property) =>
    property.counterexample ? [{ property, ...property.counterexample }] : [],
  );
  const [smallest] = failures.sort((a, b) => a.nodes - b.nodes || a.steps - b.steps);
  return (failures.find(({ property }) => property.name === NO_EXCEPTION) ?? smallest)?.property;
}

/** Properties with full marks share a line, and so do those that are marked down for one reason. */
function markLines(properties: readonly ReportedProperty[], coloured: boolean): string[] {
  const lost = properties.filter((property) => !isMet(property));
  const met = properties.filter(isMet);
  const width = Math.max(...lost.map((property) => outOf(property).length));
  const reasonOf = (property: ReportedProperty) =>
    property.reason ?? (property.counterexample ? "" : property.message);
  const groups = [...new Set(lost.map(reasonOf))].flatMap((reason) => [
    ...lost
      .filter((property) => reasonOf(property) === reason)
      .map(
        (property) =>
          `${outOf(property).padStart(width)}  ${verdictLine(property.verdict, property.name, coloured)}`,
      ),
    ...(reason ? indented(linesOf(reason), width + 2) : []),
  ]);
  const rest = met.length === 1 ? `"${plain(met[0].name)}"` : `the other ${met.length} properties`;
  return [...groups, ...(met.length > 0 ? [`Full marks for ${rest}.`] : [])];
}

function settingOf(story: Story): string {
  const setting = storySetting(story);
  return setting.length <= MAX_SETTING
    ? setting
    : `on a network of ${counted(story.network.uids.length, "node")}`;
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

function linkLines(
  { page, counterexample }: ReportedProperty,
  story: Story,
  file: string | undefined,
): string[] {
  const node = namesIn(story.network)[story.failure?.nodes[0] ?? 0];
  const saved = counterexample?.file;
  return [
    ...(page ? [`Step through it in ${page}`] : []),
    ...(saved ? [`Saved as ${saved}`, `To follow one node, replay that file with --node ${node}`] : []),
    ...(file ? [`Every mark and run is in ${file}`] : []),
  ].map(plain);
}

function startOf(log: string, most: number, file: string | undefined): string {
  const lines = log.trimEnd().split("\n");
  if (file === undefined || lines.length <= most) return log;
  return [...lines.slice(0, most), `… (the rest is in ${file})`].join("\n");
}
