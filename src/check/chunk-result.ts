import type { Outcome } from "../engine/properties/outcome.ts";
import { replaces, settles } from "../engine/properties/outcome.ts";
import type { Method } from "../engine/properties/search-result.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import {
  addCounts,
  addInduction,
  type Counterexample,
  type Counts,
  type InductionSize,
  NO_COUNTS,
  type SpecResult,
  widen,
} from "./results.ts";
import type { Witness } from "./witness.ts";

export type PropertyOutcome = Outcome<Counterexample, Witness>;

export interface Stop {
  readonly kind: "limit" | "error" | "violation";
  readonly message?: string;
}

export interface ChunkResult {
  readonly counts: Counts;
  readonly outcomes: ReadonlyMap<string, PropertyOutcome>;
  /** The properties that have had a state or step to be evaluated on. */
  readonly evaluated: readonly string[];
  /** What shows that a pass is not empty: see vacuity.ts. */
  readonly exercised: readonly string[];
  readonly horizon?: SpecResult["horizon"];
  /** Whether the spec's `within` cut a run. */
  readonly leftWithin: boolean;
  /** Whether every instance was searched to its end. */
  readonly complete: boolean;
  /** How each property was decided, under reduction. */
  readonly methods: ReadonlyMap<string, ReadonlySet<Method>>;
  readonly inductions?: ReadonlyMap<string, readonly InductionSize[]>;
  /** Why the figures are inconclusive, though the sweep goes on. */
  readonly caveat?: string;
  /** Whether no property was left to search for. */
  readonly exhausted: boolean;
  /** Why the sweep must not go on. */
  readonly stop?: Stop;
}

export const NO_CHUNKS: ChunkResult = {
  counts: NO_COUNTS,
  outcomes: new Map(),
  evaluated: [],
  exercised: [],
  leftWithin: false,
  complete: true,
  methods: new Map(),
  exhausted: false,
};

/** Whether the chunks after this one are to be done differently, or not at all. */
export function changesCourse({ stop, exhausted, outcomes }: ChunkResult): boolean {
  if (stop !== undefined || exhausted) return true;
  return [...outcomes].some(([name, outcome]) => settles(outcome) && name !== NO_EXCEPTION);
}

/** As if one chunk had the instances of `a` and then those of `b`. */
export function joined(a: ChunkResult, b: ChunkResult): ChunkResult {
  const outcomes = new Map(a.outcomes);
  for (const [name, outcome] of b.outcomes)
    if (replaces(outcome, outcomes.get(name))) outcomes.set(name, outcome);
  const methods = new Map(a.methods);
  for (const [name, used] of b.methods) methods.set(name, new Set([...(methods.get(name) ?? []), ...used]));
  const inductions = new Map(a.inductions);
  for (const [name, sizes] of b.inductions ?? [])
    inductions.set(name, addInduction(inductions.get(name), sizes));
  // Every field is named, so that a new one cannot be dropped unnoticed.
  return {
    counts: addCounts(a.counts, b.counts),
    outcomes,
    evaluated: [...new Set([...a.evaluated, ...b.evaluated])],
    exercised: [...new Set([...a.exercised, ...b.exercised])],
    horizon: widen(a.horizon, b.horizon),
    leftWithin: a.leftWithin || b.leftWithin,
    complete: a.complete && b.complete,
    methods,
    inductions,
    caveat: a.caveat ?? b.caveat,
    exhausted: b.exhausted,
    stop: b.stop,
  } satisfies Record<keyof ChunkResult, unknown>;
}
