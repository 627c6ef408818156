// The figures of an automaton that chooses. They go through JSON, so `null` stands for no bound.
import type { Measure } from "./claimed-bound.ts";
import type { SizeResult } from "./results.ts";

/** One figure, over the instances of one size. */
export interface Spread {
  readonly min: number | null;
  readonly max: number | null;
  readonly total: number | null;
  /** The first instance that has `max`. */
  readonly worst: string;
}

export interface Expectation {
  /** The expected cost under the fair scheduler that makes it least, and under the one that makes it greatest. */
  readonly least: Spread;
  readonly greatest: Spread;
  /** The cost of the worst run, however unlikely. */
  readonly worstCase: Spread;
}

/** With `choose` as a fair die. */
export interface Expected {
  readonly instances: number;
  /** Those of them in which `choose` is called. */
  readonly choosing: number;
  /** Whether the horizon or `within` cut a run, so that the figures are only lower bounds. */
  readonly cut: boolean;
  readonly messages: Expectation;
  readonly rounds?: Expectation;
}

export function spreadOf(value: number, instance: string): Spread {
  const total = value === Infinity ? null : value;
  // Rounded, so that instances that cost the same do not differ in the last digits.
  return { min: rounded(total), max: rounded(total), total, worst: instance };
}

export function addExpected(a: Expected | undefined, b: Expected | undefined): Expected | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  return {
    instances: a.instances + b.instances,
    choosing: a.choosing + b.choosing,
    cut: a.cut || b.cut,
    messages: addExpectations(a.messages, b.messages),
    ...(a.rounds && b.rounds && { rounds: addExpectations(a.rounds, b.rounds) }),
  };
}

/**
 * The sizes as they are reported. There are no expectations unless some instance chooses, and no figures for the worst
 * runs where those would leave out an instance that has no bound.
 */
export function withFinalCosts(sizes: readonly SizeResult[]): readonly SizeResult[] {
  if (!sizes.some(({ expected }) => expected)) return sizes;
  const chooses = sizes.some(({ expected }) => expected?.choosing);
  return sizes.map(({ expected, ...size }) => {
    if (expected === undefined || !chooses) return size;
    const final: Partial<Record<Measure, Expectation>> = {};
    for (const measure of ["messages", "rounds"] as const) {
      const figures = expected[measure];
      if (figures === undefined) continue;
      if (figures.worstCase.max === null) delete size[measure];
      final[measure] = { ...figures, least: tidied(figures.least), greatest: tidied(figures.greatest) };
    }
    return { ...size, expected: { ...expected, ...final } };
  });
}

function addExpectations(a: Expectation, b: Expectation): Expectation {
  return {
    least: addSpreads(a.least, b.least),
    greatest: addSpreads(a.greatest, b.greatest),
    worstCase: addSpreads(a.worstCase, b.worstCase),
  };
}

function addSpreads(a: Spread, b: Spread): Spread {
  const { max, worst } = (b.max ?? Infinity) > (a.max ?? Infinity) ? b : a;
  const { min } = (b.min ?? Infinity) < (a.min ?? Infinity) ? b : a;
  return { min, max, total: a.total === null || b.total === null ? null : a.total + b.total, worst };
}

function tidied(spread: Spread): Spread {
  return { ...spread, total: rounded(spread.total) };
}

function rounded(value: number | null): number | null {
  return value === null ? null : Number(value.toPrecision(10));
}
