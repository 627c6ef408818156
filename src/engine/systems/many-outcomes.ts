import type { Which } from "../../usercode/program.ts";
import type { LocalStep } from "./local-state.ts";

/** If a call has more outcomes than this, the table works out just one more, and the rest when they are needed. */
export const FEW_OUTCOMES = 32;

/** A blind pick is told that such a call has this many. An answer of `FIRST_SEED` or more is a seed for its choices. */
export const MANY_OUTCOMES = 2 ** 30;
export const FIRST_SEED = 2 ** 20;

/** A call with many outcomes. A search needs them all, but a single run only the one that it takes. */
export class ManyOutcomes {
  private whole: readonly LocalStep[] | undefined;
  private readonly drawn = new Map<number, LocalStep>();

  /** `run` makes the call again, and leaves out the outcomes before `from`. */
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
