// The part of the overview that shows alike code side by side.
import { counted, grouped } from "../../../model/base/words.ts";
import { escaped } from "../../../report/html.ts";
import type { Likenesses, Pair, Work } from "../similar/compare.ts";
import { listing, paragraphs } from "./markup.ts";

/** For each of the two lists. */
const MAX_SIDE_BY_SIDE = 50;
const MAX_LISTED = 500;
const MAX_LINES = 400;

export const SIMILAR_STYLE = `
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem; }
`;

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
    const title = `${Math.round(100 * similarity)}%: ${left(a.id)} and ${right(b.id)}`;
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
