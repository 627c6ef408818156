import { stringify } from "csv-stringify/sync";
import type { SpecResult } from "../check/results.ts";
import { costSeries, worstCell } from "./cost-rows.ts";
import { plain } from "./text.ts";

const COLUMNS = "spec measure nodes instances min mean max bound total worst claim complete".split(" ");

export function costsCsv({ name, sizes }: SpecResult): string {
  const records = costSeries(sizes).flatMap(({ measure, rows }) =>
    rows.map(({ mean, bound, complete, ...figures }) => ({
      ...figures,
      spec: plain(name),
      measure,
      worst: worstCell(figures),
      mean: Number(mean.toFixed(4)),
      bound: bound?.value,
      claim: bound && plain(bound.property),
      complete: complete ? "yes" : "no",
    })),
  );
  // Names are quoted too, since some spreadsheets split at a semicolon and would start a cell there.
  return stringify(records, { header: true, columns: COLUMNS, escape_formulas: true, quoted_match: /;/ });
}
