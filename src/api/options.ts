// Tests are run without a type check, and an option that is ignored would let a smaller search pass for the one asked.
import { UserError } from "../base/errors.ts";
import { refuseUnknownKeys } from "../model/validate.ts";
import { showKind } from "../value/show.ts";
import type { CheckOptions } from "./check.ts";
import type { FuzzOptions, SampleOptions } from "./fuzz.ts";
import type { RunOptions } from "./run.ts";

type Rule = readonly [wanted: string, fits: (value: unknown) => boolean];

export type Rules<Options> = Record<keyof Options, Rule>;

const COUNT: Rule = ["a whole number from 1", (value) => Number.isInteger(value) && Number(value) >= 1];
const FLAG: Rule = ["true or false", (value) => typeof value === "boolean"];
const LIST: Rule = ["a list", Array.isArray];
const SEED: Rule = ["a whole number", Number.isInteger];
const TEXT: Rule = ["a string", (value) => typeof value === "string"];
const CHECKED_WHERE_USED: Rule = ["", () => true];

const SHARED: Rules<SampleOptions> = {
  nodes: CHECKED_WHERE_USED,
  maxNodes: CHECKED_WHERE_USED,
  family: CHECKED_WHERE_USED,
  graph: CHECKED_WHERE_USED,
  ring: CHECKED_WHERE_USED,
  environment: CHECKED_WHERE_USED,
  automaton: CHECKED_WHERE_USED,
  inputs: LIST,
  properties: LIST,
  keepGoing: FLAG,
  reduction: FLAG,
  maxStates: COUNT,
  maxMemory: COUNT,
  workers: COUNT,
  out: TEXT,
};

export const CHECK_RULES: Rules<CheckOptions> = {
  ...SHARED,
  ports: ['"sample" or "all"', (value) => value === "sample" || value === "all"],
  redis: CHECKED_WHERE_USED,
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
  schedule: CHECKED_WHERE_USED,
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
