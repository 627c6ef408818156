import { grouped } from "../base/words.ts";
import type { Measure } from "../check/claimed-bound.ts";
import type { Cost, SizeResult } from "../check/results.ts";

export interface CostRow extends Cost, Pick<SizeResult, "nodes" | "instances" | "complete"> {
  readonly mean: number;
}

export interface CostSeries {
  readonly measure: Measure;
  readonly rows: readonly CostRow[];
  /** The properties that its bounds come from. */
  readonly claims: readonly string[];
}

/** One series for each thing that was measured. */
export function costSeries(sizes: readonly SizeResult[]): CostSeries[] {
  return (["messages", "rounds"] as const).flatMap((measure) => {
    const rows = sizes.flatMap(({ nodes, instances, complete, [measure]: cost }) =>
      cost ? [{ nodes, instances, complete, ...cost, mean: cost.total / instances }] : [],
    );
    const claims = [...new Set(rows.flatMap(({ bound }) => bound?.property ?? []))];
    return rows.length > 0 ? [{ measure, rows, claims }] : [];
  });
}

/** For reading, with a heading first. */
export function costCells({ rows, claims }: CostSeries): string[][] {
  const ifClaimed = (cell: string) => (claims.length > 0 ? [cell] : []);
  return [
    ["nodes", "instances", "min", "mean", "max", ...ifClaimed("bound"), "total", "worst instance"],
    ...rows.map(({ nodes, instances, min, mean, max, bound, over, total, worst, complete }) => [
      ...[nodes, instances, min].map(grouped),
      mean.toFixed(1),
      grouped(max),
      ...ifClaimed(bound ? grouped(bound.value) : ""),
      grouped(total),
      worstCell({ worst, over }) +
        (over?.instance === worst ? " (over the bound)" : "") +
        (complete ? "" : " (not finished)"),
    ]),
  ];
}

/** Where a cheaper instance is further over its own bound, the row's bound is that one's, so it is named too. */
export function worstCell({ worst, over }: Pick<Cost, "worst" | "over">): string {
  if (over === undefined || over.instance === worst) return worst;
  return `${worst} (over the bound: ${over.instance} costs ${grouped(over.cost)})`;
}

export function costTitle({ measure, claims }: CostSeries): string {
  return claims.length === 0
    ? measure
    : `${measure}, against ${claims.map((name) => `"${name}"`).join(", ")}`;
}
