// What the overview and the students' pages share.

import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { escaped } from "../../../report/html.ts";

export const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; }
h3, h4 { margin-bottom: 0.3rem; font-size: 1rem; }
h1, h3, h4, p, td, summary { overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.3rem 0.8rem 0.3rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
th:first-child { width: min(16rem, 30%); }
small { display: block; opacity: 0.75; }
summary { padding: 0.3rem 0; cursor: pointer; }
pre { margin: 0.3rem 0; padding: 0.6rem; background: #8881; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere; }
pre.code { counter-reset: line; }
pre.code > * { display: inline-block; box-sizing: border-box; width: 100%; padding-left: 5ch; text-indent: -5ch; }
pre.code > ::before { counter-increment: line; content: counter(line); display: inline-block; width: 5ch; text-indent: 0; opacity: 0.7; }
mark { background: #fc04; color: inherit; }
`;

/** The cells are markup. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const row = (cells: readonly string[], tag: string) =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
  return `<table>\n${[row(header, "th"), ...rows.map((cells) => row(cells, "td"))].join("\n")}\n</table>`;
}

export function paragraphs(texts: readonly string[]): string {
  return texts.map((text) => `<p>${escaped(text)}</p>`).join("\n");
}

/** Each file under its name, with numbered lines. Lines count from 0, and those past `most` are left out. */
export function listing(
  { files }: Sources,
  most: number,
  isMarked = (_path: string, _line: number) => false,
): string {
  let room = most;
  const shown = Object.entries(files).map(([path, text]) => {
    const all = text.trimEnd().split(/\r\n?|\n/);
    const lines = all.slice(0, Math.max(room, 0)).map((line, place) => {
      const tag = isMarked(path, place) ? "mark" : "span";
      return `<${tag}>${escaped(line.replaceAll("\t", "  "))}</${tag}>`;
    });
    room -= all.length;
    const cut = room < 0 ? "<p>The rest is too long to show.</p>" : "";
    return `<p><b>${escaped(path)}</b></p>\n<pre class="code">${lines.join("\n")}</pre>${cut}`;
  });
  return shown.join("\n");
}
