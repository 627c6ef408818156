import type { Obligation } from "../engine/properties/obligation.ts";
import { type Outcome, replaces, settles } from "../engine/properties/outcome.ts";
import type { SearchResult } from "../engine/properties/search-result.ts";
import type { Check, PropertyDefinition } from "../model/check.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import {
  addCounts,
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

/** A tally's fields as plain data, which can be sent to another thread or saved. */
export type ChunkResult = Readonly<ReturnType<Tally["result"]>>;

/**
 * What has been found on some consecutive instances. A chunk's tally counts its instances one by one. A sweep's adds
 * up the results of its chunks in order, which gives what one long chunk would have found.
 */
export class Tally {
  counts: { -readonly [Key in keyof Counts]: Counts[Key] } = { ...NO_COUNTS };
  readonly outcomes = new Map<string, PropertyOutcome>();
  /** The properties that have had a state or step to be evaluated on. */
  readonly evaluated = new Set<string>();
  /** Keys for the premises that were true and the handlers that ran. See vacuity.ts. */
  readonly exercised = new Set<string>();
  /** How each property was decided, where a reduction was tried. */
  readonly methods = new Map<string, Set<string>>();
  readonly inductions = new Map<string, readonly InductionSize[]>();
  horizon?: SpecResult["horizon"];
  /** Whether the spec's `within` cut a run. */
  leftWithin = false;
  /** Whether every instance was searched to its end. */
  complete = true;
  /** Why the costs are inconclusive, though the sweep goes on. */
  caveat?: string;
  /** Whether the last open property has failed, so that there is nothing left to search for. */
  exhausted = false;
  /** Why the sweep must not go on. */
  stop?: Stop;
  /** The runner keeps the obligations of the open properties here. They are dropped when a property is settled. */
  obligations: Obligation[] | undefined;

  /** `open` holds the properties that are still to be decided. */
  constructor(public open: readonly PropertyDefinition[] = []) {}

  /** Counts the search of one instance. */
  count(
    { states, transitions, complete, methods }: SearchResult,
    relabelled: boolean,
    obligations: readonly Obligation[],
  ): void {
    this.complete &&= complete;
    for (const obligation of obligations) {
      const { check, property } = obligation;
      const method = methods?.get(obligation);
      if (method) this.methodsOf(property.name).add(method);
      if (isEvaluated(check, transitions > 0, complete)) this.evaluated.add(property.name);
    }
    if (relabelled) {
      this.counts.relabelled++;
      return;
    }
    this.counts.instances++;
    this.counts.states += states;
    this.counts.transitions += transitions;
  }

  cutAt(round: number): void {
    this.horizon = widen(this.horizon, { min: round, max: round });
  }

  countInduction(name: string, size: InductionSize): void {
    const sizes = this.inductions.get(name) ?? [];
    const known = sizes.find(({ nodes }) => nodes === size.nodes);
    const sum = known && {
      nodes: size.nodes,
      instances: known.instances + size.instances,
      preStates: known.preStates + size.preStates,
      counterexamples: known.counterexamples + size.counterexamples,
    };
    const updated = [...sizes.filter((each) => each !== known), sum ?? size];
    this.inductions.set(
      name,
      updated.sort((a, b) => a.nodes - b.nodes),
    );
  }

  record(name: string, outcome: PropertyOutcome): void {
    if (!replaces(outcome, this.outcomes.get(name))) return;
    this.outcomes.set(name, outcome);
    if (!settles(outcome)) return;
    this.open = this.open.filter((property) => property.name !== name);
    this.obligations = undefined;
    this.exhausted = this.open.length === 0 && outcome.kind !== "reached";
  }

  /** Adds the result of the instances that come next. */
  add(next: ChunkResult): this {
    const { counts, outcomes, evaluated, exercised, methods, inductions, ...flags } = next;
    const { horizon, leftWithin, complete, caveat, exhausted, stop, ...unhandled } = flags;
    // A new field that is not added here fails the type check, so it cannot be dropped unnoticed.
    unhandled satisfies Record<string, never>;
    this.counts = addCounts(this.counts, counts);
    for (const [name, outcome] of outcomes) this.record(name, outcome);
    for (const name of evaluated) this.evaluated.add(name);
    for (const key of exercised) this.exercised.add(key);
    for (const [name, used] of methods) for (const method of used) this.methodsOf(name).add(method);
    for (const [name, sizes] of inductions) for (const size of sizes) this.countInduction(name, size);
    this.horizon = widen(this.horizon, horizon);
    this.leftWithin ||= leftWithin;
    this.complete &&= complete;
    this.caveat ??= caveat;
    this.exhausted = exhausted;
    this.stop = stop;
    return this;
  }

  result() {
    const { open: _, obligations: __, ...fields } = this as Tally;
    return { ...fields, complete: this.complete && !this.stop && !this.exhausted };
  }

  private methodsOf(name: string): Set<string> {
    const used = this.methods.get(name) ?? new Set();
    this.methods.set(name, used);
    return used;
  }
}

/** Whether the chunks after this one must be done with fewer properties, or not at all. */
export function changesCourse({ stop, exhausted, outcomes }: ChunkResult): boolean {
  if (stop !== undefined || exhausted) return true;
  return [...outcomes].some(([name, outcome]) => settles(outcome) && name !== NO_EXCEPTION);
}

/** Whether a search has given a check anything to be true of. */
function isEvaluated(check: Check, tookStep: boolean, complete: boolean): boolean {
  if (check.kind === "induction") return false;
  if (check.kind === "terminates") return complete;
  if (check.kind !== "predicate") return true;
  return check.when === "step" ? tookStep : check.when !== "end" || complete;
}
