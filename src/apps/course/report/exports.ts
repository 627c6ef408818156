// The class's grades for other programs: CSV for a spreadsheet, and JUnit XML for a CI server.
import { stringify } from "csv-stringify/sync";
import { indented, plain } from "../../../report/text.ts";
import {
  type GradedSubmission,
  type GradeResult,
  isMet,
  isUngraded,
  propertiesIn,
  type ReportedProperty,
  wasNotRun,
} from "../ledger/results.ts";
import { storyOf } from "./feedback.ts";

/** A row for each submission. Points that are not known are blank, so that no zero is imported for them. */
export function gradebookCsv({ submissions }: GradeResult): string {
  const names = propertiesIn(submissions).map(({ name }) => name);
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
  const remarks = ["flagged", "late", "message", "origin", "notes"];
  const header = ["id", "status", "score", "maxScore", ...names, ...remarks];
  // Without the byte order mark, Excel garbles accents. Without the quotes, it may split a cell at a semicolon.
  const options = { bom: true, escape_formulas: true, quoted_string: true, cast: { string: plain } };
  return stringify([header, ...rows], options);
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** A suite for each submission, and a case for each property. Jenkins's schema has no `skipped` on the root. */
export function junitXml({ assignment, submissions }: GradeResult): string {
  const suites = submissions.flatMap((grade) => {
    const points = (["score", "maxScore"] as const).flatMap((name) =>
      element("property", { name, value: grade[name] }),
    );
    const classname = `${assignment}.${grade.id}`;
    const cases = grade.properties.flatMap((property) =>
      element("testcase", { classname, name: property.name }, problemLines(grade, property)),
    );
    const attributes = { name: grade.id, ...counts([grade]), skipped: 0 };
    return element("testsuite", attributes, [...element("properties", {}, points), ...cases]);
  });
  const root = element("testsuites", counts(submissions), suites);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.join("\n")}\n`;
}

/** The element that says why a property is not met, if it is not. */
function problemOf(grade: GradedSubmission, property: ReportedProperty) {
  if (wasNotRun(grade)) return { tag: "error", message: grade.message, type: grade.status };
  const { message, verdict: type } = property;
  const tag = type === "inconclusive" || type === "error" ? "error" : "failure";
  return isMet(property) ? undefined : { tag, message, type };
}

function problemLines(grade: GradedSubmission, property: ReportedProperty): string[] {
  const problem = problemOf(grade, property);
  if (problem === undefined) return [];
  const { tag, ...attributes } = problem;
  const story = tag === "failure" ? storyOf(property).map(xmlText).join("\n") : "";
  return story ? [`<${opening(tag, attributes)}>${story}</${tag}>`] : element(tag, attributes);
}

function counts(grades: readonly GradedSubmission[]): object {
  const tags = grades.flatMap((grade) => grade.properties.map((property) => problemOf(grade, property)?.tag));
  const count = (tag: string) => tags.filter((each) => each === tag).length;
  return { tests: tags.length, failures: count("failure"), errors: count("error") };
}

function element(tag: string, attributes: object, children: readonly string[] = []): string[] {
  if (children.length === 0) return [`<${opening(tag, attributes)}/>`];
  return [`<${opening(tag, attributes)}>`, ...indented(children), `</${tag}>`];
}

function opening(tag: string, attributes: object): string {
  const pairs = Object.entries(attributes).map(([name, value]) => ` ${name}="${xmlText(String(value))}"`);
  return tag + pairs.join("");
}

/** XML cannot hold control characters or lone surrogates at all, escaped or not. */
function xmlText(text: string): string {
  return plain(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"]/g, (character) => ENTITIES[character]);
}
