import type { PropertyOutcome } from "../../../check/tally.ts";
import { replaces } from "../../../engine/properties/outcome.ts";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import { TELLING_NODES } from "./trials.ts";

/** To pass, a property needs a search up to `TELLING_NODES`, or this share of the random runs. */
const TELLING_RUNS = 0.25;

/** What was tried against one property. */
export interface Coverage {
  /** The sizes that were searched in full. There are none if `max` is less than `min`. */
  searched: [min: number, max: number];
  /** Whether that is the whole of its scope. */
  whole: boolean;
  /** Single runs that were followed to their end. */
  runs: number;
  /** Those of the runs that had enough nodes for most bugs to show. */
  telling: number;
  largest: number;
  /** Runs that the budget cut short. */
  unfinished: number;
  evaluated: boolean;
  /** Why points for it need the instructor's eye. */
  caveat?: string;
}

/** Of the sample networks that were tried, those on which the job was done and a property held. */
export interface Share {
  readonly right: number;
  readonly tried: number;
  /** Runs that could not be finished. They count as wrong. */
  readonly cut: number;
}

/** What examining a submission found, before any points are given for it. `log` is what its code printed. */
export type Findings = { readonly log: string } & (
  | { readonly evidence: Evidence }
  | { readonly invalid: string }
);

/** All that is known about one submission, by property. Its fields must be plain data, since it leaves its thread. */
export class Evidence {
  readonly outcomes = new Map<string, PropertyOutcome>();
  /** The survey's result for each property, and for the job. Work with no flaw is not surveyed. */
  shares: Readonly<Record<string, Share>> = {};
  /** An exception that only the runs for the hidden properties met. It costs only their points. */
  hiddenException?: PropertyOutcome;
  private readonly coverage = new Map<string, Coverage>();

  constructor(
    /** Properties that stand for signs of a real attempt. Each is settled when its sign is seen. */
    readonly signs: readonly string[],
    private readonly randomRuns: number,
  ) {}

  of(name: string): Coverage {
    const coverage = this.coverage.get(name) ?? {
      searched: [1, 0],
      whole: false,
      runs: 0,
      telling: 0,
      largest: 0,
      unfinished: 0,
      evaluated: false,
    };
    this.coverage.set(name, coverage);
    return coverage;
  }

  isNews(name: string, outcome: PropertyOutcome): boolean {
    return outcome.kind !== "abandoned" && replaces(outcome, this.outcomes.get(name));
  }

  addHidden({ outcomes, coverage, shares }: Evidence): void {
    this.hiddenException = outcomes.get(NO_EXCEPTION);
    for (const [name, outcome] of outcomes) if (name !== NO_EXCEPTION) this.outcomes.set(name, outcome);
    for (const [name, covered] of coverage) this.coverage.set(name, covered);
    this.shares = { ...shares, ...this.shares };
  }

  /** Whether the budgets ran out so soon that finding no failure is no evidence for the property. */
  isThin(name: string): boolean {
    const { whole, searched, telling } = this.of(name);
    return !whole && searched[1] < TELLING_NODES && telling < this.randomRuns * TELLING_RUNS;
  }

  flag(names: readonly string[], caveat: string): void {
    for (const name of names) this.of(name).caveat ??= caveat;
  }
}
