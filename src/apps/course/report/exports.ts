import { stringify } from "csv-stringify/sync";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import { plain } from "../../../report/text.ts";
import {
  type GradedSubmission,
  type GradeResult,
  isMet,
  isUngraded,
  type ReportedProperty,
} from "../ledger/results.ts";
import { storyOf } from "./feedback.ts";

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

interface Problem {
  readonly tag: "error" | "failure";
  readonly message: string;
  readonly type: string;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** A suite for each submission, and a case for each property. Jenkins's schema has no `skipped` on the root. */
export function junitXml({ assignment, submissions }: GradeResult): string {
  const suites = submissions.flatMap((grade) =>
    element("testsuite", { name: grade.id, ...counts([grade]), skipped: 0 }, [
      ...element("properties", {}, [
        ...element("property", { name: "score", value: grade.score }),
        ...element("property", { name: "maxScore", value: grade.maxScore }),
      ]),
      ...grade.properties.flatMap((property) =>
        element(
          "testcase",
          { classname: `${assignment}.${grade.id}`, name: property.name },
          problemLines(grade, property),
        ),
      ),
    ]),
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    ...element("testsuites", counts(submissions), suites),
    "",
  ].join("\n");
}

function problemOf(grade: GradedSubmission, property: ReportedProperty): Problem | undefined {
  if (grade.status === "invalid" || isUngraded(grade))
    return { tag: "error", message: grade.message, type: grade.status };
  if (isMet(property)) return undefined;
  const { message, verdict } = property;
  return {
    tag: verdict === "inconclusive" || verdict === "error" ? "error" : "failure",
    message,
    type: verdict,
  };
}

function problemLines(grade: GradedSubmission, property: ReportedProperty): string[] {
  const problem = problemOf(grade, property);
  if (problem === undefined) return [];
  const { tag, ...attributes } = problem;
  const story = tag === "failure" ? storyOf(property).map(xmlText).join("\n") : "";
  return [`<${opening(tag, attributes)}${story ? `>${story}</${tag}>` : "/>"}`];
}

function counts(grades: readonly GradedSubmission[]): Record<string, number> {
  const tags = grades.flatMap((grade) => grade.properties.map((property) => problemOf(grade, property)?.tag));
  const count = (tag: Problem["tag"]) => tags.filter((each) => each === tag).length;
  return { tests: tags.length, failures: count("failure"), errors: count("error") };
}

type Attributes = Readonly<Record<string, string | number>>;

function element(tag: string, attributes: Attributes, children: readonly string[] = []): string[] {
  if (children.length === 0) return [`<${opening(tag, attributes)}/>`];
  return [`<${opening(tag, attributes)}>`, ...children.map((line) => `  ${line}`), `</${tag}>`];
}

function opening(tag: string, attributes: Attributes): string {
  return [
    tag,
    ...Object.entries(attributes).map(([name, value]) => `${name}="${xmlText(String(value))}"`),
  ].join(" ");
}

/** XML cannot hold control characters or lone surrogates at all, escaped or not. */
function xmlText(text: string): string {
  return plain(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"]/g, (character) => ENTITIES[character]);
}
