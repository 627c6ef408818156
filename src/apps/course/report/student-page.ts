// One file to hand back. It is made from `studentView`, so it tells nothing of a hidden property.

import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { escaped, htmlHead } from "../../../report/html.ts";
import type { ViewerAssets } from "../../../report/viewer/page.ts";
import { type StudentView, storyOf } from "./feedback.ts";
import { listing, paragraphs, STYLE, table } from "./markup.ts";
import { outOf, type ReportedProperty } from "./results.ts";

const MAX_CODE_LINES = 10_000;
/** A larger run is only told in words, so that the page can still be sent by mail. */
const MAX_RUN_CHARACTERS = 2_000_000;

/** The overview's links end in this. It brings out the way back, which a student has no use for. */
export const FROM_OVERVIEW = "?overview";
export const OVERVIEW = "../../overview.html";

const SCRIPT = `document.getElementById("back").hidden = location.search !== "${FROM_OVERVIEW}";`;

const OWN_STYLE = `${STYLE}
nav { position: sticky; top: 0; padding: 0.5rem 0; background: Canvas; }
nav a { margin-right: 1rem; }
[id] { scroll-margin-top: 3rem; }
td:nth-child(2), td:nth-child(3) { white-space: nowrap; }
iframe { box-sizing: border-box; width: 100%; height: min(90vh, 48rem); border: 1px solid #8886; }
`;

export interface PageParts {
  readonly assignment: string;
  readonly sources?: Sources;
  /** The viewer's page for each failure, by property. */
  readonly runs: ReadonlyMap<string, string>;
  /** What those pages were made with. */
  readonly assets?: ViewerAssets;
}

export function studentPage(view: StudentView, { assignment, sources, runs, assets }: PageParts): string {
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
  const title = `${assignment}: ${view.id}`;
  return `${htmlHead(title, OWN_STYLE, SCRIPT, assets)}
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

function run(property: ReportedProperty, number: number, page?: string): string {
  const { name, counterexample } = property;
  // The files beside this page may not travel with it.
  const alone = {
    ...property,
    page: undefined,
    counterexample: counterexample && { ...counterexample, file: undefined },
  };
  const fits = page !== undefined && page.length <= MAX_RUN_CHARACTERS;
  const source = fits && page.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");
  return `<h3 id="run-${number}">${escaped(name)}</h3>
<details${fits ? "" : " open"}><summary>The run in words</summary><pre>${lines(storyOf(alone).join("\n"))}</pre></details>
${source ? `<iframe title="The run that breaks ${escaped(name)}" loading="lazy" srcdoc="${source}"></iframe>` : ""}`;
}

function lines(text: string, separator = "\n"): string {
  return text.split("\n").map(escaped).join(separator);
}
