// The files that a student gets back: the feedback as text and as one page, and each run that breaks a property.

import { realpathSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { LimitReached } from "../../../model/base/errors.ts";
import { withAutomaton } from "../../../model/spec.ts";
import { isInside } from "../../../platform/files.ts";
import type { LoadedAssignment } from "../../../platform/load-assignment.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { provenanceOf, slug } from "../../../platform/save.ts";
import { viewerAssets } from "../../../platform/viewer-assets.ts";
import { escaped, htmlHead } from "../../../report/html.ts";
import { viewerPage } from "../../../report/viewer/page.ts";
import { fileText, type SavedStory } from "../../../trace/file.ts";
import type { OutFolder } from "../ledger/out-folder.ts";
import { type GradedSubmission, outOf, type ReportedProperty } from "../ledger/results.ts";
import type { Submission } from "../marking/grade.ts";
import { feedbackLines, type StudentView, storyOf, studentView } from "./feedback.ts";
import { listing, paragraphs, STYLE, table } from "./markup.ts";

/** Writes `feedback/ID`, which is the student's to keep, and `hidden/ID`, which is not. */
export function writeFeedback(
  out: OutFolder,
  { assignment: { spec }, source }: LoadedAssignment,
  grade: GradedSubmission,
  { sources, file }: Submission,
): GradedSubmission {
  const [folder, hiddenFolder] = [`feedback/${grade.id}`, `hidden/${grade.id}`];
  // A replay uses the student's own file if it may, since it then shows a fix. It runs nothing from other folders.
  const real = file && realpathSync(file);
  const isLive = real && isInside(".", real) && !isInside(join(out.root, "feedback"), real);
  // The copies of its code go now. The earlier feedback stays until the new is written, in case that fails.
  out.clear(folder, (path) => posix.dirname(path) === folder);
  const automaton = isLive ? file : sources && copyCode(out, out.free(`${folder}/code`), sources);
  const provenance = { ...provenanceOf(spec.name, { spec: source, automaton }), sandboxed: true } as const;

  const title = `${spec.name}: ${grade.id}`;
  // The runs are the student's, so only the hints that serve another automaton apply.
  const { draw } = withAutomaton(spec, spec.automaton);
  const runs = new Map<string, string>();
  const properties = grade.properties.map((property): ReportedProperty => {
    const { counterexample, hidden, name } = property;
    if (counterexample === undefined) return property;
    const { story } = counterexample;
    const saved = fileOrReason({ ...provenance, story });
    if (typeof saved === "string") return { ...property, message: `${property.message}\n${saved}` };
    const { text, checksum } = saved;
    const stem = `${hidden ? hiddenFolder : folder}/${slug(name) || "property"}-${checksum}`;
    const page = viewerPage(story, { title, draw }, viewerAssets(), hidden ? OVERVIEW : undefined);
    if (!hidden) runs.set(name, page);
    return {
      ...property,
      counterexample: { ...counterexample, file: out.write(`${stem}.json`, text) },
      page: out.write(`${stem}.html`, page),
    };
  });
  const view = studentView({ ...grade, properties });
  const lines = feedbackLines(view, basename);
  const feedback = out.write(`${folder}/feedback.txt`, `${lines.join("\n")}\n`);
  const page = out.write(`${folder}/feedback.html`, studentPage(view, title, runs, sources));
  const runFiles = properties.flatMap(({ counterexample, page }) => [counterexample?.file, page]);
  const written = [feedback, page, ...runFiles];
  for (const each of [folder, hiddenFolder])
    out.clear(each, (path) => posix.dirname(path) !== each || written.includes(join(out.root, path)));
  return { ...grade, properties, feedback, page };
}

/** A run that is too large costs its file and its page, never the grade. */
function fileOrReason(saved: SavedStory): ReturnType<typeof fileText> | string {
  try {
    return fileText(saved);
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return `The counterexample could not be saved: ${error.message}.`;
  }
}

/** Returns the file to replay with. */
function copyCode(out: OutFolder, folder: string, { entry, files }: Sources): string {
  for (const [path, text] of Object.entries(files)) out.write(`${folder}/${path}`, text);
  if (!entry.includes("/")) return join(out.root, folder, entry);
  // A replay reads nothing above its automaton's folder, and this entry imports from there.
  const name = ["entry", "entry-point"].find((stem) => !Object.hasOwn(files, `${stem}.ts`));
  return out.write(`${folder}/${name}.ts`, `export { default } from ${JSON.stringify(`./${entry}`)};\n`);
}

const MAX_CODE_LINES = 10_000;
/** A larger run is only told in words, so that the page can still be sent by mail. */
const MAX_RUN_CHARACTERS = 2_000_000;

/** The overview's links end in this query. It reveals the link back, which a student has no use for. */
export const FROM_OVERVIEW = "?overview";
const OVERVIEW = "../../overview.html";

const SCRIPT = `document.getElementById("back").hidden = location.search !== "${FROM_OVERVIEW}";`;

const OWN_STYLE = `${STYLE}
nav { position: sticky; top: 0; padding: 0.5rem 0; background: Canvas; }
nav a { margin-right: 1rem; }
[id] { scroll-margin-top: 3rem; }
td:nth-child(2), td:nth-child(3) { white-space: nowrap; }
iframe { box-sizing: border-box; width: 100%; height: min(90vh, 48rem); border: 1px solid #8886; }
`;

/** `runs` has the viewer's page for each failure, by property. A `StudentView` tells nothing of a hidden one. */
function studentPage(view: StudentView, title: string, runs: Map<string, string>, sources?: Sources): string {
  const properties = view.status === "invalid" ? [] : view.properties;
  const failures = properties.filter(({ counterexample }) => counterexample);
  const marks = properties.map((property) => [
    escaped(property.name),
    outOf(property),
    property.verdict,
    lines(property.message, "<br>") +
      (property.counterexample ? ` <a href="#run-${failures.indexOf(property) + 1}">See the run</a>` : ""),
  ]);
  const stories = failures.map((property, place) => run(property, place + 1, runs.get(property.name)));
  const sections = [
    ["marks", "Marks", marks.length > 0 && table(["Property", "Points", "Verdict", "Why"], marks)],
    ["runs", "Runs", stories.join("\n")],
    ["code", "Code", sources ? listing(sources, MAX_CODE_LINES) : "<p>None could be read.</p>"],
    ["log", "What your code logged", view.log && `<pre>${lines(view.log.trimEnd())}</pre>`],
  ].filter((section): section is [string, string, string] => Boolean(section[2]));
  return `${htmlHead(title, OWN_STYLE, SCRIPT, runs.size > 0 ? viewerAssets() : undefined)}
<body>
<nav><a id="back" href="${OVERVIEW}" hidden>← Overview</a>${sections.map(([id, name]) => `<a href="#${id}">${name}</a>`).join("")}</nav>
<main>
<h1>${escaped(title)}</h1>
<p><b>${outOf(view)}</b>, ${view.status}</p>
${paragraphs(view.summary)}
${sections.map(([id, name, body]) => `<section id="${id}">\n<h2>${name}</h2>\n${body}\n</section>`).join("\n")}
</main>
<script>${SCRIPT}</script>
</body>
</html>
`;
}

function run({ page: _, ...property }: ReportedProperty, number: number, page?: string): string {
  const { name, counterexample } = property;
  // The story names no other file, since the files beside this page may not travel with it.
  const alone = { ...property, counterexample: counterexample && { ...counterexample, file: undefined } };
  const fits = page !== undefined && page.length <= MAX_RUN_CHARACTERS;
  const source = fits && page.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");
  return `<h3 id="run-${number}">${escaped(name)}</h3>
<details${fits ? "" : " open"}><summary>The run in words</summary><pre>${lines(storyOf(alone).join("\n"))}</pre></details>
${source ? `<iframe title="The run that breaks ${escaped(name)}" loading="lazy" srcdoc="${source}"></iframe>` : ""}`;
}

function lines(text: string, separator = "\n"): string {
  return text.split("\n").map(escaped).join(separator);
}
