import { counted } from "../../base/words.ts";
import { NO_EXCEPTION } from "../../model/spec.ts";
import { relativePath } from "../../node/source-locations.ts";
import { escaped, htmlHead } from "../../report/html.ts";
import { byFailure, tally } from "./groups.ts";
import { type GradedSubmission, type GradeResult, isMet, isUngraded, outOf } from "./results.ts";

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; }
h3 { margin-bottom: 0.3rem; font-size: 1rem; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.3rem 0.8rem 0.3rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
td { overflow-wrap: anywhere; }
th:first-child { width: 16rem; }
th:nth-child(2) { width: 9rem; }
small { display: block; opacity: 0.75; }
`;

/** The instructor's page. It has no script, and links to the files in `folder`, where it is saved. */
export function overviewPage(
  { assignment, submissions, notes, complete }: GradeResult,
  folder: string,
): string {
  const link = (text: string, file?: string) => {
    if (file === undefined) return escaped(text);
    return `<a href="${relativePath(file, folder).split("/").map(encodeURIComponent).join("/")}">${escaped(text)}</a>`;
  };
  const students = (grades: readonly GradedSubmission[], details: (grade: GradedSubmission) => string) =>
    table(
      ["Submission", "Points", "Details"],
      grades.map((grade) => [
        link(grade.id, grade.feedback) + (grade.late ? " (late)" : ""),
        isUngraded(grade) ? "not graded" : outOf(grade),
        details(grade),
      ]),
    );
  const message = (grade: GradedSubmission) =>
    escaped(grade.message) + grade.notes.map((note) => `<small>${escaped(note)}</small>`).join("");
  const failures = (grade: GradedSubmission) =>
    grade.properties
      .flatMap(({ counterexample, name, page }) => {
        if (counterexample === undefined) return [];
        return [
          `${link(name, page)}: ${counted(counterexample.nodes, "node")}, ${counted(counterexample.steps, "step")}`,
        ];
      })
      .join("<br>") || message(grade);

  const flagged = submissions.filter((grade) => grade.flagged);
  const groups = byFailure(submissions).map(
    ([title, grades]) => `<h3>${escaped(title)} (${grades.length})</h3>\n${students(grades, failures)}`,
  );
  const remarks = [
    `${tally(submissions)}.`,
    ...(complete ? [] : ["Grading was stopped before the end."]),
    ...notes,
  ];
  return `${htmlHead(`Grades for ${assignment}`, STYLE)}
<body>
<h1>Grades for ${escaped(assignment)}</h1>
${remarks.map((remark) => `<p>${escaped(remark)}</p>`).join("\n")}
<h2>Flagged for your attention</h2>
${flagged.length > 0 ? students(flagged, message) : "<p>None.</p>"}
<h2>By failure</h2>
${groups.join("\n") || "<p>None.</p>"}
<h2>By property</h2>
${propertyTable(submissions)}
<h2>Everyone</h2>
${students(submissions, (grade) => `<b>${grade.status}</b>: ${message(grade)}`)}
</body>
</html>
`;
}

function propertyTable(submissions: readonly GradedSubmission[]): string {
  const all = submissions.flatMap(({ properties }) => properties).filter(({ name }) => name !== NO_EXCEPTION);
  const rows = [...new Map(all.map((property) => [property.name, property])).values()].map(
    ({ name, hidden }) => {
      const same = all.filter((property) => property.name === name);
      const broken = same.filter(({ verdict }) => verdict === "violated");
      return [
        escaped(name) + (hidden ? " (hidden)" : ""),
        String(same.filter(isMet).length),
        String(broken.length),
      ];
    },
  );
  return table(["Property", "Met by", "Broken by"], rows);
}

/** The cells are markup. */
function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const row = (cells: readonly string[], tag: string) =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
  return `<table>\n${[row(header, "th"), ...rows.map((cells) => row(cells, "td"))].join("\n")}\n</table>`;
}
