import type { Obligation } from "../engine/properties/obligation.ts";
import { replaces, settles } from "../engine/properties/outcome.ts";
import type { Method, SearchResult } from "../engine/properties/search-result.ts";
import type { Check, PropertyDefinition } from "../model/check.ts";
import type { ChunkResult, PropertyOutcome, Stop } from "./chunk-result.ts";
import type { Expected } from "./expectations.ts";
import type { InductionOutcome } from "./inductions.ts";
import { addInduction, type Cost, type InductionSize, type SpecResult, widen } from "./results.ts";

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
  private readonly methods = new Map<string, Set<Method>>();
  private unevaluated: readonly Obligation[] = [];
  private lastAsked: readonly Obligation[] = [];

  constructor(public open: readonly PropertyDefinition[]) {}

  count(
    { states, transitions, complete, method = "full search", methods }: SearchResult,
    relabelled: boolean,
    obligations: readonly Obligation[],
  ): void {
    this.complete &&= complete;
    for (const obligation of methods ? obligations : []) {
      const { name } = obligation.property;
      this.methods.set(
        name,
        (this.methods.get(name) ?? new Set<Method>()).add(methods?.get(obligation) ?? method),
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
