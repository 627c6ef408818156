// Tests are run without a type check, and an option that is ignored would let a smaller search pass for the one asked.

import { SCHEDULE_KINDS } from "../../engine/runs/scheduler.ts";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { FAMILIES } from "../../model/network/families.ts";
import { isArbitrary } from "../../model/network/givens.ts";
import { refuseUnknownKeys } from "../../model/validate.ts";
import { showKind } from "../../model/value/show.ts";
import type { CheckOptions } from "./check.ts";
import type { FuzzOptions, RunOptions, SampleOptions } from "./fuzz.ts";
import type { GradeOptions } from "./grade.ts";
import type { LowerBoundOptions } from "./lower-bound.ts";
import type { ConformanceOptions, ValidateOptions } from "./real-code.ts";
import type { MinimizeFileOptions, ReplayOptions } from "./replay.ts";

type Rule = readonly [wanted: string, fits: (value: unknown) => boolean];

export type Rules<Options> = Record<keyof Options, Rule>;

const COUNT: Rule = ["a whole number from 1", (value) => Number.isInteger(value) && Number(value) >= 1];
const FLAG: Rule = ["true or false", (value) => typeof value === "boolean"];
const INPUTS: Rule = [
  "a list of the values that a node may be given, or a fast-check arbitrary",
  (value) => Array.isArray(value) || isArbitrary(value),
];
const SEED: Rule = ["a whole number", Number.isInteger];
const TEXT: Rule = ["a string", (value) => typeof value === "string"];
const NAMES: Rule = ["a list of names", (value) => Array.isArray(value) && value.every(TEXT[1])];
const CALLBACK: Rule = ["a function", (value) => typeof value === "function"];
const SCHEDULE: Rule = [
  `{ kind, seed }, as from arbitrarySchedule(), with a whole number and one of the kinds ${listed(SCHEDULE_KINDS)}`,
  (value) => {
    const { kind, seed, ...rest } = Object(value);
    return SCHEDULE_KINDS.includes(kind) && Number.isInteger(seed) && Object.keys(rest).length === 0;
  },
];
const FAMILY: Rule = [
  `one of ${listed(Object.keys(FAMILIES))}`,
  (value) => TEXT[1](value) && Object.hasOwn(FAMILIES, String(value)),
];
const CHECKED_WHERE_USED: Rule = ["", () => true];

export const VALIDATE_RULES: Rules<ValidateOptions> = {
  nodes: CHECKED_WHERE_USED,
  maxNodes: CHECKED_WHERE_USED,
  family: CHECKED_WHERE_USED,
  graph: CHECKED_WHERE_USED,
  ring: CHECKED_WHERE_USED,
  environment: CHECKED_WHERE_USED,
  automaton: CHECKED_WHERE_USED,
  inputs: INPUTS,
  maxStates: COUNT,
  maxMemory: COUNT,
};

const SHARED: Rules<SampleOptions> = {
  ...VALIDATE_RULES,
  properties: NAMES,
  keepGoing: FLAG,
  reduction: FLAG,
  workers: COUNT,
  out: TEXT,
};

export const CHECK_RULES: Rules<CheckOptions> = {
  ...SHARED,
  ports: ['"sample" or "all"', (value) => value === "sample" || value === "all"],
  redis: TEXT,
  checkpoint: TEXT,
};

export const FUZZ_RULES: Rules<FuzzOptions> = {
  ...SHARED,
  runs: COUNT,
  seed: SEED,
  minimize: FLAG,
  exhaustive: FLAG,
};

export const RUN_RULES: Rules<RunOptions> = {
  ...SHARED,
  seed: SEED,
  network: CHECKED_WHERE_USED,
  schedule: SCHEDULE,
  nodeInputs: ["a list with an input for each node", Array.isArray],
};

export const CONFORMANCE_RULES: Rules<ConformanceOptions> = {
  ...VALIDATE_RULES,
  runs: COUNT,
  seed: SEED,
  patience: COUNT,
};

export const REPLAY_RULES: Rules<ReplayOptions> = {
  spec: CHECKED_WHERE_USED,
  automaton: CHECKED_WHERE_USED,
  maxMemory: COUNT,
};

export const MINIMIZE_RULES: Rules<MinimizeFileOptions> = {
  ...REPLAY_RULES,
  out: TEXT,
  exhaustive: FLAG,
  family: FAMILY,
  inputs: INPUTS,
};

export const LOWER_BOUND_RULES: Rules<LowerBoundOptions> = {
  nodes: CHECKED_WHERE_USED,
  ring: TEXT,
  automaton: CHECKED_WHERE_USED,
  maxMemory: COUNT,
};

export const GRADE_RULES: Rules<GradeOptions> = {
  as: ['"one" or "class"', (value) => value === "one" || value === "class"],
  entry: TEXT,
  out: TEXT,
  roster: TEXT,
  column: TEXT,
  groups: TEXT,
  assign: [
    'an id or a list of ids for each row, as in { main: "s02" }',
    (value) =>
      Object(value) === value &&
      Object.values(Object(value)).every((ids) => TEXT[1](ids) || (NAMES[1](ids) && Object(ids).length > 0)),
  ],
  drop: NAMES,
  workers: COUNT,
  signal: ["an AbortSignal", (value) => typeof Object(value).addEventListener === "function"],
  onGrade: CALLBACK,
  onFailure: CALLBACK,
};

/** Those that `testSpec` does not hand on to `check`. */
export const TEST_RULES: Rules<{ fuzz?: unknown; timeout?: unknown; properties?: unknown }> = {
  fuzz: ["true or the options of fuzz", (value) => FLAG[1](value) || Object(value) === value],
  timeout: ["a number of milliseconds", (value) => typeof value === "number" && value >= 0],
  properties: NAMES,
};

export function checkOptions<Options extends object>(
  options: Options,
  rules: Rules<Options>,
  owner: string,
): void {
  refuseUnknownKeys(options, Object.keys(rules), owner);
  for (const [name, value] of Object.entries(options)) {
    const [wanted, fits] = rules[name as keyof Options];
    if (value !== undefined && !fits(value))
      throw new UserError(`${name} must be ${wanted}, not ${showKind(value)}`);
  }
}
