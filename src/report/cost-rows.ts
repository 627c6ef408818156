import type { Cost, Measure, Spread } from "../check/costs.ts";
import type { SizeResult } from "../check/results.ts";
import { grouped } from "../model/base/words.ts";

const MEASURES = ["messages", "rounds"] as const;

/** A figure that has no bound is infinite. */
export interface CostRow extends Cost, Pick<SizeResult, "nodes" | "instances" | "complete"> {
  readonly mean: number;
  /** Whether the figures are only lower bounds. */
  readonly cut?: boolean;
}

export interface CostSeries {
  readonly measure: Measure;
  /** Which expectation over all schedulers, if it is not of the worst runs. "only" stands for both. */
  readonly expected?: "least" | "greatest" | "only";
  readonly rows: readonly CostRow[];
  /** The properties that its bounds come from. */
  readonly claims: readonly string[];
}

export function hasCosts(sizes: readonly SizeResult[]): boolean {
  return sizes.some(({ messages, expected }) => messages ?? expected);
}

/** One series for each thing that was measured. */
export function costSeries(sizes: readonly SizeResult[]): CostSeries[] {
  const series = [
    ...MEASURES.map((measure) => worstRuns(sizes, measure)),
    ...MEASURES.flatMap((measure) =>
      (["least", "greatest"] as const).map((expected) => {
        const rows = sizes.flatMap((size) => rowOf(size, size.expected?.[measure]?.[expected]));
        return { measure, expected, rows, claims: [] };
      }),
    ),
  ];
  return series.filter(({ rows }) => rows.length > 0);
}

/** The series for a table or chart. Where no scheduler makes a difference, the least and the greatest are one. */
export function seriesToShow(sizes: readonly SizeResult[]): CostSeries[] {
  const differs = (measure: Measure) =>
    sizes.some(({ expected }) => {
      const { least, greatest } = expected?.[measure] ?? {};
      return least?.min !== greatest?.min || least?.max !== greatest?.max || least?.total !== greatest?.total;
    });
  return costSeries(sizes).flatMap((series): CostSeries[] => {
    if (!series.expected || differs(series.measure)) return [series];
    return series.expected === "least" ? [] : [{ ...series, expected: "only" }];
  });
}

function worstRuns(sizes: readonly SizeResult[], measure: Measure): CostSeries {
  const rows = sizes.flatMap((size): CostRow[] => {
    const { nodes, instances, complete, expected, [measure]: cost } = size;
    if (cost === undefined) return rowOf(size, expected?.[measure]?.worstCase);
    // The instance at which a limit stopped the sweep was counted, but not measured.
    return [{ nodes, instances, complete, ...cost, mean: cost.total / (expected?.instances ?? instances) }];
  });
  return { measure, rows, claims: [...new Set(rows.flatMap(({ bound }) => bound?.property ?? []))] };
}

function rowOf({ nodes, complete, expected }: SizeResult, spread: Spread | undefined): CostRow[] {
  if (expected === undefined || spread === undefined) return [];
  const { instances, cut } = expected;
  const [min, max, total] = [spread.min, spread.max, spread.total].map((value) => value ?? Infinity);
  return [{ nodes, instances, complete, cut, min, mean: total / instances, max, total, worst: spread.worst }];
}

/** The rows of a table, with its heading first. */
export function costCells({ rows, claims, expected }: CostSeries): string[][] {
  const ifClaimed = (cell: string) => (claims.length > 0 ? [cell] : []);
  return [
    ["nodes", "instances", "min", "mean", "max", ...ifClaimed("bound"), "total", "worst instance"],
    ...rows.map(({ nodes, instances, min, mean, max, bound, over, total, worst, complete, cut }) => {
      const figure = (value: number, write: (value: number) => string = grouped) =>
        value === Infinity ? "no bound" : expected ? decimal(value, cut) : write(value);
      return [
        ...[nodes, instances].map(grouped),
        figure(min),
        figure(mean, (value) => value.toFixed(1)),
        figure(max),
        ...ifClaimed(bound ? grouped(bound.value) : ""),
        figure(total),
        worstCell({ worst, over }) +
          (over?.instance === worst ? " (over the bound)" : "") +
          (complete ? "" : " (not finished)"),
      ];
    }),
  ];
}

/** A lower bound is rounded down, so that it stays one. */
function decimal(value: number, isLowerBound = false): string {
  const shown = isLowerBound ? Math.floor(value * 1e4 + 1e-6) / 1e4 : value;
  const [whole, fraction] = shown.toFixed(4).split(".");
  return `${isLowerBound ? "≥" : ""}${grouped(Number(whole))}.${fraction}`;
}

/** Where a cheaper instance is further over its own bound, the row's bound is that one's, so it is named too. */
export function worstCell({ worst, over }: Pick<Cost, "worst" | "over">): string {
  if (over === undefined || over.instance === worst) return worst;
  return `${worst} (over the bound: ${over.instance} costs ${grouped(over.cost)})`;
}

export function costTitle({ measure, claims, expected }: CostSeries): string {
  if (expected)
    return `expected ${measure}${expected === "only" ? "" : `, the ${expected} over all schedulers`}`;
  return claims.length === 0
    ? measure
    : `${measure}, against ${claims.map((name) => `"${name}"`).join(", ")}`;
}

/** What the tables of an automaton that chooses leave unsaid. */
export function costNotes(sizes: readonly SizeResult[]): string[] {
  const all = sizes.flatMap(({ expected }) => expected ?? []);
  if (all.length === 0) return [];
  const unbounded = MEASURES.filter((measure) => all.some((each) => each[measure]?.worstCase.max === null));
  return [
    ...(unbounded.length > 0 ? [`The worst case has no bound on its ${unbounded.join(" or ")}.`] : []),
    all.some(({ flips }) => flips)
      ? "Expected costs are over the flips, with any choose left to the scheduler. They are rounded to four decimals."
      : "Expected costs take choose as a fair die, and are rounded to four decimals.",
    ...(all.some(({ cut }) => cut) ? ["Those marked ≥ count runs only up to where they were cut."] : []),
  ];
}
