import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Mistake } from "../base/errors.ts";
import { type Intake, type IntakeOptions, readSubmissions } from "../grade/intake/intake.ts";
import { type Platform, platformResults, unfinishedResults } from "../grade/platforms/results-file.ts";
import { GradeProgress } from "../grade/report/progress.ts";
import { type GradeResult, gradesJson, outOf } from "../grade/report/results.ts";
import { summaryLines } from "../grade/report/summary.ts";
import { gradeIntake } from "../library/grade.ts";
import { plain } from "../report/text.ts";
import { fileSize } from "../workers/file-size.ts";
import { Interrupt } from "../workers/interrupt.ts";
import { loadAssignment } from "../workers/load-assignment.ts";
import { writeAtomically } from "../workers/write-atomically.ts";
import { EXIT_CODES, print } from "./output.ts";

interface Flags extends IntakeOptions {
  readonly out: string;
  readonly workers?: number;
  readonly format?: Platform;
  readonly json?: boolean;
}

export async function grade(assignment: string, paths: readonly string[], flags: Flags): Promise<void> {
  const { format, json } = flags;
  const result = await (format
    ? forPlatform(format, assignment, paths, flags)
    : forClass(assignment, paths, flags));
  const [first] = result.submissions;
  if (json) {
    for (const note of result.notes) console.error(plain(note));
    print([gradesJson(result)]);
  } else if (format) print([plain(`${first.status}, ${outOf(first)}. Wrote ${result.files[0]}`)]);
  else print(summaryLines(result, process.stdout.hasColors?.() ?? false));
  if (!result.complete) process.exitCode = EXIT_CODES.inconclusive;
}

async function forClass(assignment: string, paths: readonly string[], flags: Flags): Promise<GradeResult> {
  const loaded = await loadAssignment(assignment);
  const intake = await readSubmissions(paths, flags);
  const progress = new GradeProgress(process.stderr);
  try {
    return await gradeIntake(loaded, intake, {
      ...flags,
      signal: Interrupt.onCtrlC().signal,
      onGrade: progress.onGrade,
    });
  } finally {
    progress.close();
  }
}

async function forPlatform(
  platform: Platform,
  assignment: string,
  paths: readonly string[],
  { out, entry }: Flags,
): Promise<GradeResult> {
  const file = join(out, "results.json");
  if (fileSize(file) && !/"(score|gradable)"\s*:/.test(readFileSync(file, "utf8")))
    throw new Mistake(`${file} is not a platform's results, so it is not replaced`);
  // First of all, so that it stands after an error, a crash or the platform's time limit.
  try {
    writeAtomically(file, unfinishedResults(platform));
  } catch (error) {
    throw new Mistake(`${file} cannot be written: ${(error as Error).message}`);
  }
  if (paths.length > 1) throw new Mistake("--format grades one submission: give its folder");
  const loaded = await loadAssignment(assignment);
  const nothing: Intake = {
    submissions: [{ id: "submission", origin: paths[0], problem: "nothing was handed in", notes: [] }],
    notes: [],
  };
  const intake = existsSync(paths[0]) ? await readSubmissions(paths, { as: "one", entry }) : nothing;
  const result = await gradeIntake(loaded, intake, {});
  writeAtomically(file, platformResults(platform, result.submissions[0]));
  return { ...result, files: [file] };
}
