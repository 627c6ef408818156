import type { PropertyDefinition } from "../model/check.ts";
import type { Findings, Method } from "../properties/notes.ts";
import type { Obligation } from "../properties/obligation.ts";
import type { Answer, ChunkResult, Stop } from "./chunk-result.ts";
import { type Cost, type InductionSize, type SpecResult, widen } from "./results.ts";

/** A chunk's result in the making. */
export class ChunkTally {
  instances = 0;
  messages: Cost | undefined;
  rounds: Cost | undefined;
  stop: Stop | undefined;
  caveat: string | undefined;
  readonly answers = new Map<string, Answer>();
  readonly judged = new Set<string>();
  readonly exercised = new Set<string>();
  readonly inductions = new Map<string, readonly InductionSize[]>();
  /** Those of the open properties. Dropped whenever they change. */
  obligations: Obligation[] | undefined;
  /** Every property has failed, so there is nothing left to search for. */
  exhausted = false;
  private states = 0;
  private transitions = 0;
  private relabelled = 0;
  private complete = true;
  private horizon: SpecResult["horizon"];
  private readonly methods = new Map<string, Set<Method>>();
  private unjudged: readonly Obligation[] = [];
  private lastAsked: readonly Obligation[] = [];

  constructor(public open: readonly PropertyDefinition[]) {}

  count(
    { states, transitions, complete, method = "full search", methods }: Findings,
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
    if (obligations !== this.lastAsked) this.unjudged = this.lastAsked = obligations;
    if (this.unjudged.length > 0) {
      for (const { judged, property } of this.unjudged) if (judged) this.judged.add(property.name);
      this.unjudged = this.unjudged.filter(({ judged }) => !judged);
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

  settle(name: string, answer: Answer): void {
    this.answers.set(name, answer);
    this.open = this.open.filter((property) => property.name !== name);
    this.obligations = undefined;
    this.exhausted = this.open.length === 0 && answer.kind !== "reached";
  }

  result(): ChunkResult {
    const { instances, states, transitions, relabelled, messages, rounds, answers, horizon, stop } = this;
    return {
      counts: { instances, states, transitions, relabelled, messages, rounds },
      answers,
      judged: [...this.judged],
      exercised: [...this.exercised],
      horizon,
      caveat: this.caveat,
      methods: this.methods,
      ...(this.inductions.size > 0 && { inductions: this.inductions }),
      complete: this.complete && !stop && !this.exhausted,
      exhausted: this.exhausted,
      stop,
    };
  }
}
