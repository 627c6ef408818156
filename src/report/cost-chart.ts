import type { SpecResult } from "../check/results.ts";
import { range } from "../model/base/arrays.ts";
import { grouped } from "../model/base/words.ts";
import { type CostRow, type CostSeries, costCells, costNotes, costTitle, seriesToShow } from "./cost-rows.ts";
import { escaped, htmlHead } from "./html.ts";
import { qualifierText } from "./result-text.ts";

const [WIDTH, HEIGHT] = [560, 320];
const PLOT = { left: 64, right: WIDTH - 24, top: 14, bottom: HEIGHT - 46 };

/** Later lines are drawn on top, thinner and with smaller dots, so that equal values all stay visible. */
const LINES: readonly { name: string; radius: number; of: (row: CostRow) => number | undefined }[] = [
  { name: "bound", radius: 8, of: ({ bound }) => bound?.value },
  { name: "max", radius: 6, of: ({ max }) => max },
  { name: "mean", radius: 4, of: ({ mean }) => mean },
  { name: "over", radius: 4, of: ({ over, worst }) => (over?.instance === worst ? undefined : over?.cost) },
  { name: "min", radius: 2.2, of: ({ min }) => min },
];

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; } h2 { font-size: 1.05rem; }
main { display: grid; gap: 0 2.5rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 32rem), 1fr)); }
section { min-width: 0; overflow-x: auto; }
svg { width: 100%; } text { fill: currentColor; font-size: 13px; }
.grid { stroke: #8884; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; } circle { fill: currentColor; }
.bound { color: #888; } .max { color: #d55e00; } .mean { color: #2a86c9; } .min { color: #009e73; }
.over { color: #d01c8b; } .over polyline { display: none; }
.max polyline { stroke-width: 7; } .mean polyline { stroke-width: 4; } .min polyline { stroke-width: 1.5; }
.bound polyline { stroke-width: 13; stroke-opacity: 0.35; stroke-linejoin: round; } .bound circle { fill: none; stroke: currentColor; }
.legend span { margin-right: 1.2rem; font-weight: 600; }
.note { border-left: 4px solid #e69f00; padding-left: 0.6rem; }
table { width: 100%; font-size: 13px; overflow-wrap: normal; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.4rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #8884; }
th:last-child, td:last-child { text-align: left; white-space: normal; }`;

/** One self-contained page with no script: a chart and a table for each measure. */
export function costsPage(result: SpecResult): string {
  const { name, scope, sizes, message } = result;
  const notes = costNotes(sizes).map((note) => `\n<p>${escaped(note)}</p>`);
  return `${htmlHead(`${name}: costs`, STYLE)}
<body>
<h1>${escaped(name)}</h1>
<p>Costs on ${escaped(scope + qualifierText(result))}.</p>
<p>Each instance counts with its worst run, and is held against its own bound. The bound shown is that of the instance furthest over its bound, or else of the worst.</p>${notes.join("")}
${message ? `<p class="note">Inconclusive: ${escaped(message)}</p>` : ""}
<main>
${seriesToShow(sizes).map(section).join("\n")}
</main>
</body>
</html>
`;
}

function section(series: CostSeries): string {
  const lines = LINES.filter(({ of }) => series.rows.some((row) => of(row) !== undefined));
  const legend = lines.map(
    ({ name }) =>
      `<span class="${name}">${name === "bound" ? "○" : "●"} ${name === "over" ? "over its own bound" : name}</span>`,
  );
  const rows = costCells(series).map((cells, place) => {
    const tag = place === 0 ? "th" : "td";
    return `<tr>${cells.map((cell) => `<${tag}>${escaped(cell)}</${tag}>`).join("")}</tr>`;
  });
  return `<section>
<h2>${escaped(costTitle(series))}</h2>
<p class="legend">${legend.join(" ")}</p>
${chart(series, lines)}
<table>${rows.join("\n")}</table>
</section>`;
}

function chart({ measure, expected, rows }: CostSeries, lines: typeof LINES): string {
  const highest = Math.max(
    1,
    ...lines.flatMap(({ of }) => rows.map((row) => of(row) ?? 0)).filter(Number.isFinite),
  );
  const step = roundStep(highest / 6);
  const ticks = Math.ceil(highest / step);
  const x = (place: number) =>
    (PLOT.left + ((place + 0.5) / rows.length) * (PLOT.right - PLOT.left)).toFixed(1);
  const y = (value: number) => (PLOT.bottom - (value / (ticks * step)) * (PLOT.bottom - PLOT.top)).toFixed(1);
  const grid = range(ticks + 1).map((tick) => {
    const at = y(tick * step);
    return `<line class="grid" x1="${PLOT.left}" x2="${PLOT.right}" y1="${at}" y2="${at}"/><text x="${PLOT.left - 8}" y="${at}" dy="4" text-anchor="end">${grouped(tick * step)}</text>`;
  });
  const sizes = rows.map(
    ({ nodes, complete }, place) =>
      `<text x="${x(place)}" y="${PLOT.bottom + 22}" text-anchor="middle">${nodes}${complete ? "" : " (part)"}</text>`,
  );
  const unbounded = rows.flatMap(({ max }, place) =>
    max === Infinity
      ? [`<text class="max" x="${x(place)}" y="${PLOT.top + 16}" text-anchor="middle">no bound</text>`]
      : [],
  );
  const drawn = lines.map(({ name, radius, of }) => {
    const points = rows.flatMap((row, place) => {
      const value = of(row);
      return value === undefined || value === Infinity ? [] : [[x(place), y(value)]];
    });
    const dots = points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="${radius}"/>`);
    return `<g class="${name}"><polyline points="${points.join(" ")}"/>${dots.join("")}</g>`;
  });
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${expected ? "expected " : ""}${measure} by the number of nodes, as in the table below">
${[...grid, ...sizes, ...unbounded, ...drawn].join("\n")}
<text x="${(PLOT.left + PLOT.right) / 2}" y="${HEIGHT - 4}" text-anchor="middle">nodes</text>
</svg>`;
}

/** The least whole number from `least` that is 1, 2 or 5 times a power of ten. */
function roundStep(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}
