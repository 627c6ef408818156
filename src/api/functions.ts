// What a program calls. The commands do the same work, with options of their own and with Ctrl-C.

import { type CheckOptions, sweep } from "../apps/commands/check.ts";
import { type FuzzOptions, type RunOptions, type RunResult, runOnce, sample } from "../apps/commands/fuzz.ts";
import { lowerBound as followProof, type LowerBoundOptions } from "../apps/commands/lower-bound.ts";
import {
  CHECK_RULES,
  checkOptions,
  FUZZ_RULES,
  LOWER_BOUND_RULES,
  MINIMIZE_RULES,
  REPLAY_RULES,
  RUN_RULES,
  type Rules,
} from "../apps/commands/options.ts";
import {
  minimize as minimizeFile,
  type ReplayOptions,
  type ReplayResult,
  replay as replayFile,
} from "../apps/commands/replay.ts";
import { nameOf, type SpecArgument } from "../apps/commands/target.ts";
import type { LowerBoundResult } from "../check/lower-bound/claims.ts";
import type { SpecResult } from "../check/results.ts";
import { errorResult } from "../check/spec-check.ts";
import { UserError } from "../model/base/errors.ts";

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
export async function minimize(
  file: string,
  options: Parameters<typeof minimizeFile>[1] = {},
): Promise<SpecResult> {
  return refusal(file, options, MINIMIZE_RULES, "minimize()") ?? minimizeFile(file, options);
}

/** Runs a saved counterexample against today's code. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  const message = refusal(file, options, REPLAY_RULES, "replay()")?.message;
  return message ? { status: "error", message } : replayFile(file, options);
}

/** Checks the steps of the Ω(n log n) proof on one ring. */
export async function lowerBound(spec: SpecArgument, options: LowerBoundOptions): Promise<LowerBoundResult> {
  const message = refusal(spec, options ?? {}, LOWER_BOUND_RULES, "lowerBound()")?.message;
  return message ? { name: nameOf(spec), verdict: "error", message } : followProof(spec, options);
}

function refusal<Options extends object>(
  spec: SpecArgument,
  options: Options,
  rules: Rules<Options>,
  owner: string,
): SpecResult | undefined {
  try {
    checkOptions(options, rules, owner);
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return errorResult(nameOf(spec), error.message);
    throw error;
  }
}
