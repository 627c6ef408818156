// What a program imports. The commands do the same work, with options of their own and with Ctrl-C.

import { type CheckOptions, sweep } from "../apps/commands/check.ts";
import { type FuzzOptions, type RunOptions, type RunResult, runOnce, sample } from "../apps/commands/fuzz.ts";
import type { GradeOptions } from "../apps/commands/grade.ts";
import { followProof, type LowerBoundOptions } from "../apps/commands/lower-bound.ts";
import {
  CHECK_RULES,
  CONFORMANCE_RULES,
  checkOptions,
  FUZZ_RULES,
  LOWER_BOUND_RULES,
  MINIMIZE_RULES,
  REPLAY_RULES,
  RUN_RULES,
  type Rules,
  VALIDATE_RULES,
} from "../apps/commands/options.ts";
import {
  type ConformanceOptions,
  type Logs,
  testImplementation,
  type ValidateOptions,
  validateLogs,
} from "../apps/commands/real-code.ts";
import type { MinimizeFileOptions, ReplayOptions, ReplayResult } from "../apps/commands/replay.ts";
import { nameOf, refusalFor, type SpecArgument } from "../apps/commands/target.ts";
import type { GradeResult } from "../apps/course/ledger/results.ts";
import type { LowerBoundResult } from "../check/lower-bound/claims.ts";
import type { ConformanceResult } from "../check/real/conformance.ts";
import type { AnyMessage, Implementation } from "../check/real/implementation.ts";
import type { ValidationResult } from "../check/real/validate.ts";
import type { SpecResult } from "../check/results.ts";
import { errorResult } from "../check/spec-check.ts";

export type { CheckOptions } from "../apps/commands/check.ts";
export type { FuzzOptions, RunOptions, RunResult } from "../apps/commands/fuzz.ts";
export type { GradeOptions } from "../apps/commands/grade.ts";
export type { LowerBoundOptions } from "../apps/commands/lower-bound.ts";
export type { ConformanceOptions, ValidateOptions } from "../apps/commands/real-code.ts";
export type { ReplayOptions, ReplayResult } from "../apps/commands/replay.ts";
export type { GradedSubmission, GradeResult } from "../apps/course/ledger/results.ts";
export { arbitraryNetwork, arbitrarySchedule } from "../check/arbitraries.ts";
export type { LowerBoundResult } from "../check/lower-bound/claims.ts";
export { correspond } from "../check/lower-bound/correspond.ts";
export {
  bitReversalRing,
  neighbourhood,
  orderEquivalent,
  type Symmetry,
  symmetricRing,
  symmetryOf,
} from "../check/lower-bound/rings.ts";
export type { ConformanceResult } from "../check/real/conformance.ts";
export type { ConformanceEvent, Implementation } from "../check/real/implementation.ts";
export type { ValidationResult } from "../check/real/validate.ts";
export type { Counterexample, PropertyResult, SizeResult, SpecResult } from "../check/results.ts";
export type { Schedule } from "../engine/runs/scheduler.ts";
export * from "../model/api.ts";
export type { Story } from "../trace/story.ts";

// These bring a quarter of all the modules with them, and most programs use none.
const replaying = () => import("../apps/commands/replay.ts");
const grading = () => import("../apps/commands/grade.ts");

/** Searches every network and schedule in the spec's scope. Bad input gives the verdict `error`. */
export async function check(spec: SpecArgument, options: CheckOptions = {}): Promise<SpecResult> {
  return refusal(spec, options, CHECK_RULES, "check()") ?? sweep(spec, options);
}

/** Measures messages and rounds over the spec's scope. It judges no property. */
export async function costs(spec: SpecArgument, options: CheckOptions = {}): Promise<SpecResult> {
  return refusal(spec, options, CHECK_RULES, "costs()") ?? sweep(spec, { ...options, costs: true });
}

/** Random networks, schedules and choices. Each failure is minimized. */
export async function fuzz(spec: SpecArgument, options: FuzzOptions = {}): Promise<SpecResult> {
  return refusal(spec, options, FUZZ_RULES, "fuzz()") ?? sample(spec, options);
}

/** One run, judged by the spec's properties. */
export async function run(spec: SpecArgument, options: RunOptions = {}): Promise<RunResult> {
  return refusal(spec, options, RUN_RULES, "run()") ?? runOnce(spec, options);
}

/** Shrinks a saved counterexample. The file itself is left as it is. */
export async function minimize(file: string, options: MinimizeFileOptions = {}): Promise<SpecResult> {
  return (
    refusal(file, options, MINIMIZE_RULES, "minimize()") ?? (await replaying()).minimizeFile(file, options)
  );
}

/** Runs a saved counterexample against today's code. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  const message = refusal(file, options, REPLAY_RULES, "replay()")?.message;
  return message ? { status: "error", message } : (await replaying()).replayFile(file, options);
}

/** Checks the steps of the Ω(n log n) proof on one ring. */
export async function lowerBound(
  spec: SpecArgument,
  options: LowerBoundOptions = {},
): Promise<LowerBoundResult> {
  return mistakeIn(spec, options, LOWER_BOUND_RULES, "lowerBound()") ?? followProof(spec, options);
}

/** Tests real code on each local step of the model, and on long random runs. */
export async function conforms<Instance, Message = AnyMessage>(
  spec: SpecArgument,
  implementation: Implementation<Instance, Message>,
  options: ConformanceOptions = {},
): Promise<ConformanceResult> {
  const mistake = mistakeIn(spec, options, CONFORMANCE_RULES, "conforms()");
  return mistake ?? testImplementation(spec, implementation as Implementation, options);
}

/** Whether some run of the model explains a real run's logs. */
export async function validate(
  spec: SpecArgument,
  logs: Logs,
  options: ValidateOptions = {},
): Promise<ValidationResult> {
  return mistakeIn(spec, options, VALIDATE_RULES, "validate()") ?? validateLogs(spec, logs, options);
}

/**
 * Grades files, folders and zips in the sandbox. The assignment is a bundled name or a file. It rejects for a bad
 * assignment, path or `out`, and never for what is in a submission.
 */
export async function grade(
  assignment: string,
  paths: string | readonly string[],
  options?: GradeOptions,
): Promise<GradeResult> {
  return (await grading()).grade(assignment, paths, options);
}

/** The result for options that break their rules, or nothing if they keep them. */
function mistakeIn(spec: SpecArgument, options: object, rules: Rules<object>, owner: string) {
  try {
    checkOptions(options, rules, owner);
    return undefined;
  } catch (error) {
    return { name: nameOf(spec), ...refusalFor(error) };
  }
}

function refusal(...given: Parameters<typeof mistakeIn>): SpecResult | undefined {
  const mistake = mistakeIn(...given);
  return mistake && errorResult(mistake.name, mistake.message);
}
