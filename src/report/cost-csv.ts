import { stringify } from "csv-stringify/sync";
import type { SpecResult } from "../check/results.ts";
import { costSeries, worstCell } from "./cost-rows.ts";
import { plain } from "./text.ts";

const COLUMNS = "spec measure nodes instances min mean max bound total worst claim complete".split(" ");

const cell = (value: number) => (value === Infinity ? "no bound" : value);

export function costsCsv({ name, sizes }: SpecResult): string {
  const records = costSeries(sizes).flatMap(({ measure, expected, rows }) =>
    rows.map(({ min, mean, max, total, bound, complete, cut, ...figures }) => ({
      ...figures,
      spec: plain(name),
      measure: expected ? `${expected} expected ${measure}` : measure,
      worst: worstCell(figures),
      min: cell(min),
      mean: cell(Number(expected ? mean.toPrecision(10) : mean.toFixed(4))),
      max: cell(max),
      total: cell(total),
      bound: bound?.value,
      claim: bound && plain(bound.property),
      complete: !complete ? "no" : cut ? "cut" : "yes",
    })),
  );
  // Names are quoted too, since some spreadsheets split at a semicolon and would start a cell there.
  return stringify(records, { header: true, columns: COLUMNS, escape_formulas: true, quoted_match: /;/ });
}
