// The instructor's page: everyone's grade, the failures in groups, and alike code side by side.

import { counted, grouped, listed } from "../../../model/base/words.ts";
import { relativePath } from "../../../platform/source-locations.ts";
import { escaped, htmlHead } from "../../../report/html.ts";
import {
  type GradedSubmission,
  type GradeResult,
  isMet,
  isUngraded,
  outOf,
  propertiesIn,
  wasNotRun,
} from "../ledger/results.ts";
import { percent } from "../marking/grade.ts";
import { FROM_OVERVIEW } from "./feedback-files.ts";
import { listing, paragraphs, STYLE, table } from "./markup.ts";
import { type Likenesses, NONE_ALIKE, type Pair, type Work } from "./similar.ts";
import { tally, uploadLines } from "./summary.ts";

const OWN_STYLE = `${STYLE}
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem; }
th:nth-child(2) { width: min(9rem, 20%); min-width: 9ch; }
th:first-child { min-width: min(18ch, 30vw); }
`;

/** The instructor's page. It has no script, and links to the files in `folder`, where it is saved. */
export function overviewPage(
  { assignment, submissions, notes, complete, upload }: GradeResult,
  folder: string,
  alike = NONE_ALIKE,
): string {
  const link = (text: string, file?: string, anchor?: string) => {
    if (file === undefined) return escaped(text);
    const path = relativePath(file, folder).split("/").map(encodeURIComponent).join("/");
    return `<a href="${path}${anchor === undefined ? "" : `${FROM_OVERVIEW}#${anchor}`}">${escaped(text)}</a>`;
  };
  const student = ({ id, page, feedback, late, status, properties }: GradedSubmission) => {
    const name = (page ? link(id, page, "") : link(id, feedback)) + (late ? " (late)" : "");
    const hasRuns = status !== "invalid" && properties.some((each) => each.counterexample && !each.hidden);
    const parts = hasRuns ? (["code", "runs"] as const) : (["code"] as const);
    return page ? `${name}<small>${parts.map((part) => link(part, page, part)).join(" · ")}</small>` : name;
  };
  const points = (grade: GradedSubmission) => (isUngraded(grade) ? "not graded" : outOf(grade));
  const students = (grades: readonly GradedSubmission[], details: (grade: GradedSubmission) => string) => {
    const rows = grades.map((grade) => [student(grade), points(grade), details(grade)]);
    return table(["Submission", "Points", "Details"], rows);
  };
  const message = (grade: GradedSubmission) =>
    escaped(grade.message) + grade.notes.map((note) => `<small>${escaped(note)}</small>`).join("");
  const failures = (grade: GradedSubmission) => {
    const shown = grade.properties.filter(({ counterexample, hidden }) => counterexample && !hidden);
    const runs = grade.properties.flatMap((property) => {
      const { counterexample, name, page } = property;
      if (counterexample === undefined) return [];
      // A run that the student may see is in their page, which links back to the overview.
      const place = grade.page && grade.status !== "invalid" ? shown.indexOf(property) + 1 : 0;
      const run = place > 0 ? link(name, grade.page, `run-${place}`) : link(name, page);
      return `${run}: ${counted(counterexample.nodes, "node")}, ${counted(counterexample.steps, "step")}`;
    });
    return runs.join("<br>") || message(grade);
  };

  const flagged = submissions.filter((grade) => grade.flagged);
  const groups = byFailure(submissions).map(
    ([title, grades]) => `<h3>${escaped(title)} (${grades.length})</h3>\n${students(grades, failures)}`,
  );
  const stopped = complete ? [] : ["Grading was stopped before the end."];
  const pages = new Map(submissions.map(({ id, page }) => [id, page]));
  return `${htmlHead(`Grades for ${assignment}`, OWN_STYLE)}
<body>
<h1>Grades for ${escaped(assignment)}</h1>
${paragraphs([`${tally(submissions)}.`, ...stopped, ...notes])}
${upload ? `<h2>To upload</h2>\n${paragraphs(uploadLines(upload))}` : ""}
<h2>Flagged for your attention</h2>
${flagged.length > 0 ? students(flagged, message) : "<p>None.</p>"}
<h2>By failure</h2>
${groups.join("\n") || "<p>None.</p>"}
<h2>By property</h2>
${propertyTable(submissions)}
<h2>Everyone</h2>
${students(submissions, (grade) => `<b>${grade.status}</b>: ${message(grade)}`)}
${similarSection(alike, (id) => link(id, pages.get(id), "code"))}
</body>
</html>
`;
}

/** Those that did not pass, by what went wrong, the largest group first. The same bug tends to break the same set. */
function byFailure(submissions: readonly GradedSubmission[]): [string, GradedSubmission[]][] {
  const groups = new Map<string, GradedSubmission[]>();
  for (const grade of submissions.filter(({ status }) => status !== "passed")) {
    const title = failureOf(grade);
    groups.set(title, [...(groups.get(title) ?? []), grade]);
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function failureOf({ status, properties }: GradedSubmission): string {
  if (status === "invalid") return "Cannot be run";
  if (status === "inconclusive") return "Not decided";
  const broken = properties.filter(({ verdict }) => verdict === "violated" || verdict === "error");
  if (broken.length === 0) return "Makes no real attempt";
  return `Breaks ${listed(broken.map(({ name }) => `"${name}"`))}`;
}

const OUTCOMES = ["Met by", "Broken by", "Not earned", "Not run"] as const;

const NOT_EARNED =
  '"Not earned" counts those who did not break it, and still lack points for it: they made no real attempt, a handler threw, it rests on another property, or it could not be decided. "Not run" counts those who are invalid or not graded.';

/** Each submission is counted once in each row. */
function propertyTable(submissions: readonly GradedSubmission[]): string {
  const rows = propertiesIn(submissions).map(({ name, hidden }) => {
    const outcomes = submissions.map((grade) => outcomeOf(grade, name));
    const counts = OUTCOMES.map((outcome) => String(outcomes.filter((each) => each === outcome).length));
    return [escaped(name) + (hidden ? " (hidden)" : ""), ...counts];
  });
  return `${table(["Property", ...OUTCOMES], rows)}\n<small>${escaped(NOT_EARNED)}</small>`;
}

function outcomeOf(grade: GradedSubmission, name: string): (typeof OUTCOMES)[number] {
  const property = grade.properties.find((each) => each.name === name);
  if (property === undefined || wasNotRun(grade)) return "Not run";
  return isMet(property) ? "Met by" : property.verdict === "violated" ? "Broken by" : "Not earned";
}

/** These limits hold for each of the two lists of alike code. */
const MAX_SIDE_BY_SIDE = 50;
const MAX_LISTED = 500;
const MAX_LINES = 400;

const CAUTION =
  "Names, layout, comments and the starter's code are discounted, and the lines that both have are marked. Short programs are often alike by chance, so read them before you conclude anything. No score depends on this.";

/** `link` gives the markup for a submission's id. */
export function similarSection({ pairs, references }: Likenesses, link: (id: string) => string): string {
  const reference = (id: string) => `the bundled ${escaped(id)}`;
  return `<h2>Alike submissions</h2>
${pairs.length > 0 ? paragraphs([CAUTION]) + list(pairs, link, link) : "<p>None.</p>"}
<h2>Like a bundled reference</h2>
${references.length > 0 ? list(references, link, reference) : "<p>None.</p>"}`;
}

function list(pairs: readonly Pair[], left: (id: string) => string, right: (id: string) => string): string {
  const shown = pairs.slice(0, MAX_LISTED).map(({ works: [a, b], similarity }, place) => {
    const title = `${percent(similarity)}: ${left(a.id)} and ${right(b.id)}`;
    if (place >= MAX_SIDE_BY_SIDE) return `<p>${title}</p>`;
    const sides = [side(left(a.id), a, b), side(right(b.id), b, a)].join("");
    const summary = title.replace(/<\/?a\b[^>]*>/g, "");
    return `<details${place === 0 ? " open" : ""}><summary>${summary}</summary><div class="sides">${sides}</div></details>`;
  });
  const more = `These are the first ${grouped(MAX_LISTED)}. grades.json has ${counted(pairs.length, "pair")}.`;
  return [...shown, ...(pairs.length > MAX_LISTED ? [paragraphs([more])] : [])].join("\n");
}

function side(title: string, { sources, fingerprints }: Work, other: Work): string {
  const spans = [...fingerprints].flatMap(([hash, own]) => (other.fingerprints.has(hash) ? own : []));
  const shared = new Set(spans.flatMap(({ path, lines }) => lines.map((line) => `${line} ${path}`)));
  return `<div><h3>${title}</h3>${listing(sources, MAX_LINES, (path, line) => shared.has(`${line} ${path}`))}</div>`;
}
