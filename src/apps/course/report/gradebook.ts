import { stringify } from "csv-stringify/sync";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import { plain } from "../../../report/text.ts";
import { type GradeResult, isUngraded } from "./results.ts";

/** A row for each submission. Points that are not known are blank, so that no zero is imported for them. */
export function gradebookCsv({ submissions }: GradeResult): string {
  // Rows differ in their properties while a changed assignment is being graded again.
  const all = new Set(submissions.flatMap(({ properties }) => properties.map(({ name }) => name)));
  const names = [...all].filter((name) => name !== NO_EXCEPTION);
  const yes = (flag?: boolean) => (flag ? "yes" : "");
  const rows = submissions.map((grade) => {
    const points = (score?: number) => (isUngraded(grade) ? "" : (score ?? ""));
    return [
      grade.id,
      grade.status,
      points(grade.score),
      grade.maxScore,
      ...names.map((name) => points(grade.properties.find((each) => each.name === name)?.score)),
      yes(grade.flagged),
      yes(grade.late),
      grade.message,
      grade.origin,
      grade.notes.join(" "),
    ];
  });
  const header = [
    "id",
    "status",
    "score",
    "maxScore",
    ...names,
    "flagged",
    "late",
    "message",
    "origin",
    "notes",
  ];
  // Without the byte order mark, Excel garbles accents. Without the quotes, it may split a cell at a semicolon.
  return stringify([header, ...rows], {
    bom: true,
    escape_formulas: true,
    quoted_string: true,
    cast: { string: plain },
  });
}
