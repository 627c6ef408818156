import type { Which } from "../../usercode/program.ts";
import type { LocalStep } from "./local-state.ts";

/** A call's outcomes are worked out at once only as far as one more than this. */
export const FEW_OUTCOMES = 32;

/** What a blind pick is told that there are. From `FIRST_SEED` up, its answer seeds the choices. */
export const MANY_OUTCOMES = 2 ** 30;
export const FIRST_SEED = 2 ** 20;

/** A call with many outcomes. A search needs them all, but a single run only the one that it takes. */
export class ManyOutcomes {
  private whole: readonly LocalStep[] | undefined;
  private readonly drawn = new Map<number, LocalStep>();

  /** `run` makes the call, and leaves out so many first outcomes. */
  constructor(
    private readonly first: readonly LocalStep[],
    private readonly run: (which: Which, from?: number) => LocalStep[],
  ) {}

  all(): readonly LocalStep[] {
    this.whole ??= [...this.first, ...this.run({}, this.first.length)];
    return this.whole;
  }

  at(outcome: number): LocalStep {
    if (outcome < FIRST_SEED)
      return this.first[outcome] ?? this.all()[Math.min(outcome, this.all().length - 1)];
    const step = this.drawn.get(outcome) ?? this.run({ seed: outcome })[0];
    this.drawn.set(outcome, step);
    return step;
  }
}
