import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { SingleBar } from "cli-progress";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { replaceFile } from "../../platform/files.ts";
import { abortOnSignal } from "../../platform/interrupt.ts";
import { loadAssignment } from "../../platform/load-assignment.ts";
import { plain } from "../../report/text.ts";
import { type GradeOptions, gradeIntake } from "../commands/grade.ts";
import { readSubmissions } from "../course/intake/intake.ts";
import { OtherAssignment } from "../course/ledger/ledger.ts";
import { type GradedSubmission, type GradeResult, gradesJson, outOf } from "../course/ledger/results.ts";
import { type Platform, platformResults, unfinishedResults } from "../course/report/platform-results.ts";
import { summaryLines } from "../course/report/summary.ts";
import { COLOURED, EXIT_CODES, print } from "./output.ts";

const DEFAULT_OUT = "grades";

const RESULTS = {
  name: "a platform's results",
  fits: (content: Buffer) => /"(score|gradable)"\s*:/.test(String(content)),
};

interface Flags extends GradeOptions {
  readonly format?: Platform;
  readonly json?: boolean;
}

export async function grade(assignment: string, paths: readonly string[], flags: Flags): Promise<void> {
  const { format, json } = flags;
  const result = await (format
    ? forPlatform(format, assignment, paths, flags)
    : forClass(assignment, paths, flags));
  if (result === undefined) return;
  const [first] = result.submissions;
  if (json) {
    for (const note of [...result.notes, ...(result.changes ?? [])]) console.error(plain(note));
    print([gradesJson(result)]);
  } else if (format) print([plain(`${first.status}, ${outOf(first)}. Wrote ${result.files[0]}`)]);
  else print(summaryLines(result, COLOURED, process.stdout));
  for (const warning of result.warnings ?? []) console.error(plain(warning));
  if (!result.complete) process.exitCode = EXIT_CODES.inconclusive;
  if (result.unsaved)
    throw new UserError(`${listed(result.unsaved)} could not be written. The grades are printed above`);
}

async function forClass(assignment: string, paths: readonly string[], flags: Flags): Promise<GradeResult> {
  const loaded = await loadAssignment(assignment);
  const intake = await readSubmissions(paths, flags, loaded.assignment.spec.name);
  const progress = progressOn(process.stderr);
  const isAlone = intake.submissions.length === 1 && !flags.json;
  const onFailure = (message: string) => isAlone && console.error(plain(`${message} Still grading…`));
  const options = { ...flags, signal: abortOnSignal(), onGrade: progress.onGrade, onFailure };
  const into = (out: string, notes = intake.notes) =>
    gradeIntake(loaded, { ...intake, notes }, { ...options, out }, () =>
      console.error(plain(`Waiting for another run that is grading into ${out}.`)),
    );
  try {
    return await into(flags.out ?? DEFAULT_OUT);
  } catch (error) {
    // A student who goes on to the next assignment has not chosen a folder, and should not have to.
    if (!(error instanceof OtherAssignment && error.isPersonal && flags.out === undefined)) throw error;
    const note = `${DEFAULT_OUT} is another assignment's folder, so this one's is ${error.alternative}.`;
    return await into(error.alternative, [...intake.notes, note]);
  } finally {
    progress.close();
  }
}

async function forPlatform(
  platform: Platform,
  assignment: string,
  paths: readonly string[],
  { out = DEFAULT_OUT, entry }: Flags,
): Promise<GradeResult | undefined> {
  const file = join(out, "results.json");
  // This is written first, so that it stands after an error, a crash or the platform's time limit.
  replaceFile(file, RESULTS, unfinishedResults(platform));
  try {
    const result = await gradeAlone(assignment, paths, entry);
    replaceFile(file, RESULTS, platformResults(platform, result.submissions[0]));
    return { ...result, files: [file] };
  } catch (error) {
    // PrairieLearn reads the file only after exit code 0.
    if (platform !== "prairielearn") throw error;
    console.error(error instanceof UserError ? `error: ${error.message}` : error);
    return undefined;
  }
}

async function gradeAlone(
  assignment: string,
  paths: readonly string[],
  entry?: string,
): Promise<GradeResult> {
  if (paths.length !== 1) throw new UserError("--format grades one submission: give its folder");
  const loaded = await loadAssignment(assignment);
  const [origin, id] = [paths[0], "submission"];
  if (existsSync(origin)) return gradeIntake(loaded, await readSubmissions(paths, { as: "one", entry }), {});
  const nothing = { id, name: id, origin, problem: "nothing was handed in", notes: [] };
  return gradeIntake(loaded, { submissions: [nothing], notes: [] }, {});
}

/** A bar on a terminal, and otherwise a line for each grade. A single submission shows neither. */
function progressOn(stream: NodeJS.WriteStream) {
  let bar: SingleBar | undefined;
  const onGrade = ({ id, status }: GradedSubmission, done: number, total: number): void => {
    if (total === 1) return;
    if (!stream.isTTY) return void stream.write(`${done}/${total} ${id}: ${status}\n`);
    if (bar === undefined) {
      const bars: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
      const format = "Grading [{bar}] {value}/{total}";
      bar = new bars.SingleBar({ stream, format, barsize: 24, clearOnComplete: true });
      bar.start(total, done);
    }
    bar.update(done);
  };
  return { onGrade, close: () => bar?.stop() };
}
