export type { CheckOptions } from "../apps/commands/check.ts";
export type { FuzzOptions, RunOptions, RunResult } from "../apps/commands/fuzz.ts";
export { type GradeOptions, grade } from "../apps/commands/grade.ts";
export type { LowerBoundOptions } from "../apps/commands/lower-bound.ts";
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
export type { Counterexample, PropertyResult, SizeResult, SpecResult } from "../check/results.ts";
export type { Schedule } from "../engine/runs/scheduler.ts";
export * from "../model/api.ts";
export type { Story } from "../trace/story.ts";
export { check, costs, fuzz, lowerBound, minimize, replay, run } from "./functions.ts";
