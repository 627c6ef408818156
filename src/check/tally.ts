import type { Obligation } from "../engine/properties/obligation.ts";
import { type Outcome, replaces, settles } from "../engine/properties/outcome.ts";
import type { SearchResult } from "../engine/properties/search-result.ts";
import { FULL_SEARCH } from "../engine/strategies/strategy.ts";
import type { Check, PropertyDefinition } from "../model/check.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import type { Cost, Expected } from "./costs.ts";
import type { InductionOutcome } from "./inductions.ts";
import {
  addCounts,
  addInduction,
  type Counterexample,
  type Counts,
  type InductionSize,
  NO_COUNTS,
  type SpecResult,
  type Witness,
  widen,
} from "./results.ts";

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
  readonly methods: ReadonlyMap<string, ReadonlySet<string>>;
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

/** A chunk's result in the making. */
export class ChunkTally {
  instances = 0;
  messages: Cost | undefined;
  rounds: Cost | undefined;
  expected: Expected | undefined;
  stop: Stop | undefined;
  caveat: string | undefined;
  readonly outcomes = new Map<string, PropertyOutcome>();
  readonly evaluated = new Set<string>();
  readonly exercised = new Set<string>();
  readonly inductions = new Map<string, readonly InductionSize[]>();
  /** Those of the open properties. Dropped whenever they change. */
  obligations: Obligation[] | undefined;
  /** Every property has failed, so there is nothing left to search for. */
  exhausted = false;
  leftWithin = false;
  private states = 0;
  private transitions = 0;
  private relabelled = 0;
  private complete = true;
  private horizon: SpecResult["horizon"];
  private readonly methods = new Map<string, Set<string>>();
  private unevaluated: readonly Obligation[] = [];
  private lastAsked: readonly Obligation[] = [];

  constructor(public open: readonly PropertyDefinition[]) {}

  count(
    { states, transitions, complete, methods }: SearchResult,
    relabelled: boolean,
    obligations: readonly Obligation[],
  ): void {
    this.complete &&= complete;
    for (const obligation of methods ? obligations : []) {
      const { name } = obligation.property;
      this.methods.set(
        name,
        (this.methods.get(name) ?? new Set<string>()).add(methods?.get(obligation) ?? FULL_SEARCH),
      );
    }
    if (obligations !== this.lastAsked) this.unevaluated = this.lastAsked = obligations;
    if (this.unevaluated.length > 0) {
      this.unevaluated = this.unevaluated.filter(({ check, property }) => {
        if (!isEvaluated(check, transitions > 0, complete)) return true;
        this.evaluated.add(property.name);
        return false;
      });
    }
    if (relabelled) {
      this.relabelled++;
      return;
    }
    this.instances++;
    this.states += states;
    this.transitions += transitions;
  }

  cutAt(round: number): void {
    this.horizon = widen(this.horizon, { min: round, max: round });
  }

  addInduction(name: string, { outcome, size, isJudged, cutAt }: InductionOutcome): void {
    if (isJudged) this.evaluated.add(name);
    if (cutAt !== undefined) this.cutAt(cutAt);
    if (size) this.inductions.set(name, addInduction(this.inductions.get(name), [size]));
    if (outcome) this.record(name, outcome);
  }

  record(name: string, outcome: PropertyOutcome): void {
    if (!replaces(outcome, this.outcomes.get(name))) return;
    this.outcomes.set(name, outcome);
    if (!settles(outcome)) return;
    this.open = this.open.filter((property) => property.name !== name);
    this.obligations = undefined;
    this.exhausted = this.open.length === 0 && outcome.kind !== "reached";
  }

  result(): ChunkResult {
    const { instances, states, transitions, relabelled, messages, rounds, outcomes, horizon, stop } = this;
    return {
      counts: { instances, states, transitions, relabelled, messages, rounds, expected: this.expected },
      outcomes,
      evaluated: [...this.evaluated],
      exercised: [...this.exercised],
      horizon,
      leftWithin: this.leftWithin,
      caveat: this.caveat,
      methods: this.methods,
      ...(this.inductions.size > 0 && { inductions: this.inductions }),
      complete: this.complete && !stop && !this.exhausted,
      exhausted: this.exhausted,
      stop,
    };
  }
}

/** Whether a search has given a check anything to be true of. */
function isEvaluated(check: Check, tookStep: boolean, complete: boolean): boolean {
  if (check.kind === "induction") return false;
  if (check.kind === "terminates") return complete;
  if (check.kind !== "predicate") return true;
  return check.when === "step" ? tookStep : check.when !== "end" || complete;
}
