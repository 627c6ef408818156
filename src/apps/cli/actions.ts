// What the commands for specs print, and their exit codes. The work itself is done in apps/commands, as for the API.
// A module that needs a large package is imported where it is used, so that the other commands start quickly.

import { randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { SpecResult } from "../../check/results.ts";
import { UserError } from "../../model/base/errors.ts";
import { describeScope } from "../../model/scope.ts";
import { worst } from "../../model/verdict.ts";
import { bundledAssignments, loadAssignment } from "../../platform/load-assignment.ts";
import { bundledNames, loadSpec, SPECS } from "../../platform/load-spec.ts";
import { requireQueue } from "../../platform/manifest.ts";
import { viewerAssets } from "../../platform/viewer-assets.ts";
import { lowerBoundLines } from "../../report/lower-bound-text.ts";
import { overviewLines } from "../../report/overview-text.ts";
import { briefLines, resultLines } from "../../report/result-text.ts";
import { nodeNamed, storyLines, storySetting } from "../../report/story-text.ts";
import { indented, jsonWithoutStories, painted, plain, table, tidy } from "../../report/text.ts";
import { judgementOf, replayHeadline } from "../../report/viewer/headline.ts";
import type { ViewerOptions } from "../../report/viewer/page.ts";
import type { Story } from "../../trace/story.ts";
import { type CheckOptions, sweep, sweepSideBySide } from "../commands/check.ts";
import type { FuzzOptions, RunOptions } from "../commands/fuzz.ts";
import type { LowerBoundOptions } from "../commands/lower-bound.ts";
import type { ReplayOptions } from "../commands/replay.ts";
import { COLOURED, EXIT_CODES, print, writeHtml, writeOut } from "./output.ts";

/** The flags that say how a result is shown. Each command has some of them. */
interface Shown {
  readonly json?: boolean;
  readonly format?: "table" | "csv" | "text" | "itf";
  readonly html?: string;
  readonly node?: string;
}

const REPLAY_EXIT_CODES = { fixed: 0, passes: 0, fails: 1, error: 2, diverges: 3, inconclusive: 3 };

export async function list({ json }: Shown): Promise<void> {
  const specs = [];
  for (const name of bundledNames()) {
    const { description = "", automaton, scope, properties, proof } = await loadSpec({ spec: name });
    specs.push({
      name,
      description,
      kind: automaton.kind,
      scope: scope ? describeScope(scope) : "",
      properties: [...properties, ...proof].map((property) => property.name),
    });
  }
  const assignments = [];
  for (const name of bundledAssignments()) {
    const { scope, points } = (await loadAssignment(name)).assignment;
    const maxScore = Object.values(points).reduce((sum, worth) => sum + worth, 0);
    assignments.push({ name, scope: describeScope(scope), maxScore, points });
  }
  if (json) return print([JSON.stringify({ specs, assignments }, null, 2)]);
  const specRows = specs.map(({ name, scope, description }) => [name, scope, description]);
  const assignmentRows = assignments.map(({ name, scope, maxScore }) => [name, scope, String(maxScore)]);
  print([...table([["spec", "scope", ""], ...specRows]), ""]);
  print(table([["assignment", "searched in full", "points"], ...assignmentRows]));
}

/** `isAsWritten` says that no flag changes the search, so that a bundled spec is soon done. */
export async function check(
  specs: readonly string[],
  flags: CheckOptions & Shown,
  isAsWritten = false,
): Promise<void> {
  if (flags.checkpoint !== undefined && specs.length !== 1)
    throw new UserError("--checkpoint needs exactly one spec");
  const names = specs.length > 0 ? specs : bundledNames();
  const results: SpecResult[] = [];
  // After Ctrl-C the specs that are left are still reported, as inconclusive.
  async function* inTurn() {
    for (const name of names) yield sweep(name, flags, process.stderr);
  }
  for await (const result of specs.length === 0 && isAsWritten ? sweepSideBySide(names, flags) : inTurn()) {
    results.push(result);
    show(result, flags, names.length > 1 ? briefLines : resultLines);
  }
  conclude(results, flags);
  if (specs.length > 0 || flags.json) return;
  print(overviewLines(results, JSON.parse(readFileSync(join(SPECS, "highlights.json"), "utf8")), COLOURED));
}

export async function costs(spec: string, flags: CheckOptions & Shown): Promise<void> {
  const result = await sweep(spec, { ...flags, costs: true }, process.stderr);
  const { name, verdict, message, properties } = result;
  const isMeasured = verdict !== "error" && verdict !== "violated";
  const trouble = message ?? (isMeasured ? undefined : properties[0]?.counterexample?.story.failure?.detail);
  if (flags.format === "csv") {
    if (isMeasured) writeOut((await import("../../report/cost-csv.ts")).costsCsv(result));
    if (verdict !== "holds") console.error(plain(`${name}: ${verdict}: ${trouble}`));
    process.exitCode = EXIT_CODES[verdict];
  } else report(result, flags);
  if (flags.html && isMeasured)
    writeHtml(flags.html, (await import("../../report/cost-chart.ts")).costsPage(result));
}

export async function fuzz(spec: string, flags: FuzzOptions & Shown): Promise<void> {
  const { sample } = await import("../commands/fuzz.ts");
  const { seed = randomInt(2 ** 31) } = flags;
  // The seed is printed first, in case the run never gets as far as its report.
  if (flags.seed === undefined) console.error(`seed ${seed}`);
  report(await sample(spec, { ...flags, seed }, process.stderr), flags);
}

export async function run(spec: string, flags: RunOptions & Shown): Promise<void> {
  const { runOnce } = await import("../commands/fuzz.ts");
  const { story, draw, drawMessage, automaton, unchecked, ended, ...result } = await runOnce(spec, flags);
  const only = story && flags.node !== undefined ? nodeNamed(story, flags.node) : undefined;
  if (story && !story.failure && !flags.json && !flags.html) {
    const cut = ended ? "" : " It had not ended there.";
    print([plain(`A run ${storySetting(story)}.${cut}`), "", ...indented(storyLines(story, only)), ""]);
  }
  report(result, flags, (each, coloured) => resultLines(each, coloured, only));
  if (!flags.html) return;
  if (!story) return console.error(plain(`There is no run to show, so ${flags.html} was not written.`));
  const judgement = judgementOf({ ...result, unchecked, ended }, story);
  await writePage(flags.html, story, { title: result.name, draw, drawMessage, automaton, ...judgement });
}

export async function replay(file: string, flags: ReplayOptions & Shown): Promise<void> {
  const { replayFile, replayLines, replaySummary } = await import("../commands/replay.ts");
  const result = await replayFile(file, flags);
  const summary = replaySummary(result);
  process.exitCode = REPLAY_EXIT_CODES[result.status];
  const leftOut = ["spec", "story", "recorded"];
  if (flags.json)
    print([JSON.stringify(result, (key, value) => (leftOut.includes(key) ? undefined : value), 2)]);
  else if (!("story" in result) || flags.format === "itf") console.error(summary.join("\n"));
  else print(replayLines(result, flags.node));
  if (!("story" in result)) return;
  const { name, draw, drawMessage } = result.spec;
  // Once it no longer fails, the recorded run is the one worth seeing.
  const [story, notes] =
    result.status === "fails" || result.status === "passes"
      ? [result.story, summary.slice(1)]
      : [result.recorded, [`This is the run as it was recorded. ${summary.join(" ")}`]];
  if (flags.format === "itf")
    print([(await import("../../report/itf.ts")).itfText(story, name, notes).trimEnd()]);
  if (flags.html)
    await writePage(flags.html, story, {
      title: name,
      draw,
      drawMessage,
      automaton: story === result.story ? result.spec.automaton : undefined,
      headline: replayHeadline(result),
      notes,
    });
}

export async function minimize(file: string, flags: ReplayOptions & Shown): Promise<void> {
  report(await (await import("../commands/replay.ts")).minimizeFile(file, flags), flags);
}

export async function lowerBound(spec: string, flags: LowerBoundOptions & Shown): Promise<void> {
  const result = await (await import("../commands/lower-bound.ts")).followProof(spec, flags);
  print(flags.json ? [JSON.stringify(result, undefined, 2)] : lowerBoundLines(result, COLOURED));
  process.exitCode = EXIT_CODES[result.verdict];
}

export async function validate(spec: string, logs: string[], flags: CheckOptions & Shown): Promise<void> {
  const result = await (await import("../commands/real-code.ts")).validateLogs(spec, logs, flags);
  const { name, verdict, message, unexplained } = result;
  process.exitCode = EXIT_CODES[verdict];
  if (flags.json) return print([JSON.stringify(result, undefined, 2)]);
  print([`${plain(name)}: ${painted(verdict, COLOURED)}: ${plain(message)}`]);
  if (unexplained === undefined) return;
  const possible = unexplained.possible.length > 0 ? unexplained.possible : ["nothing"];
  const lines = ["The log has:", `  ${unexplained.logged}`, "The model allows there:", ...indented(possible)];
  print(indented(lines.map((line) => tidy(line))));
}

export async function worker(
  files: readonly string[],
  flags: CheckOptions & { redis: string },
): Promise<void> {
  requireQueue();
  const { loadRegistry, serve } = await import("../../platform/queue/worker.ts");
  const registry = await loadRegistry(files);
  const { redis, workers: threads = availableParallelism(), maxMemory } = flags;
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
  await serve(redis, registry, { threads, maxMemory }, stop.signal, (line) => console.error(plain(line)));
}

/** Prints a result as soon as it is known. JSON has to wait for `conclude`, since it is one object. */
function show(result: SpecResult, { json }: Shown, linesOf = resultLines): void {
  if (!json) print(linesOf(result, COLOURED));
  else if (result.message) console.error(plain(`${result.name}: ${result.message}`));
}

function conclude(results: readonly SpecResult[], { json }: Shown): void {
  if (json) print([jsonWithoutStories({ specs: results })]);
  process.exitCode = EXIT_CODES[worst(results.map(({ verdict }) => verdict))];
}

function report(result: SpecResult, flags: Shown, linesOf = resultLines): void {
  show(result, flags, linesOf);
  conclude([result], flags);
}

async function writePage(file: string, story: Story, options: ViewerOptions): Promise<void> {
  const { viewerPage } = await import("../../report/viewer/page.ts");
  writeHtml(file, viewerPage(story, options, viewerAssets()));
}
