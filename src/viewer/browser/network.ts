import type { Point } from "../view-model.ts";
import { byId, type Child, clamp, classes, clipped, fill, svg, unit } from "./dom.ts";
import { beside, distance, type Plan, planFor, ROOMY, reversed } from "./geometry.ts";
import { LabelPlacer } from "./label-placer.ts";
import { CHARACTER, linkMark, nodeMark, textLines, translated } from "./marks.ts";
import { hasCrashed, isGuilty, lookAt, type Moment, model, textAt, valueAt } from "./selectors.ts";
import { traffic } from "./traffic.ts";

const MAX_ZOOM = 16;

const pane = byId("network");
let zoom = 1;
let fit: { readonly key: string; readonly plan: Plan } | undefined;

export function zoomNetwork(factor: number, moment: Moment): void {
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = pane;
  const by = clamp(zoom * factor, 1, MAX_ZOOM) / zoom;
  zoom *= by;
  drawNetwork(moment);
  pane.scrollTo(
    (scrollLeft + clientWidth / 2) * by - clientWidth / 2,
    (scrollTop + clientHeight / 2) * by - clientHeight / 2,
  );
}

export function drawNetwork(moment: Moment): void {
  pane.classList.toggle("zoomed", zoom > 1.01);
  const [width, height] = [pane.offsetWidth * zoom, pane.offsetHeight * zoom];
  const box = [width / unit(), height / unit()] as const;
  if (fit?.key !== String(box)) fit = { key: String(box), plan: planFor(...box) };
  const { plan } = fit;
  const placer = new LabelPlacer(box, plan);
  const { scrollLeft, scrollTop } = pane;
  const acting = new Set(
    moment.step > 0 && model.kind === "asynchronous" ? model.frames[moment.step].actors : [],
  );
  const drawing = svg(
    "svg",
    { width, height, viewBox: `0 0 ${box.join(" ")}`, class: plan.spacing < ROOMY ? "crowded" : "roomy" },
    model.links.map((_, link) => linkOf(plan, link, moment)),
    model.actors.map((_, node) => nodeOf(plan, node, moment, acting.has(node))),
    model.actors.map((_, node) => captionOf(plan, placer, node, moment)),
    traffic(plan, placer, moment),
  );
  fill(pane, [drawing]).scrollTo(scrollLeft, scrollTop);
}

function linkOf({ curves, radius }: Plan, link: number, { step, selected }: Moment): SVGElement {
  const { from, to, ports, weight, look } = model.links[link];
  const { points = 0, mark } = valueAt(look, step) ?? {};
  const curve = curves[link];
  const pointed = points === -1 && !model.directed ? reversed(curve) : curve;
  const drawn = linkMark(pointed, model.directed || points !== 0, mark, clamp(radius * 0.7, 5, 16));
  const label = (name: string, along: number, text: string) =>
    drawn.append(svg("text", { class: name, transform: translated(curve(along)) }, text));
  const inset = Math.min(0.35, 13 / distance(curve(0), curve(0.5)));
  if (weight !== undefined) label("weight", 0.5, String(weight));
  if (from === selected) label("port", inset, `p${ports[0]}`);
  if (to === selected) label("port", 1 - inset, `p${ports[1]}`);
  const ends = pointed === curve ? [from, to] : [to, from];
  drawn.dataset.link = ends.map((node) => model.actors[node].name).join(" ");
  return drawn;
}

function nodeOf(
  { points, radius }: Plan,
  node: number,
  { step, selected }: Moment,
  acting: boolean,
): SVGElement {
  const { name, wakes, output } = model.actors[node];
  const look = lookAt(node, step);
  const font = Math.min(
    Math.max(radius * 0.85, 11),
    radius * 1.2,
    (radius * 1.7) / (name.length * CHARACTER),
  );
  return svg(
    "g",
    {
      class: classes(`node ${look.status ?? ""}`, { selected: node === selected }),
      transform: translated(points[node]),
      "data-actor": node,
    },
    svg("title", {}, `node ${name}: ${textAt(output, step)}`),
    nodeMark(look, radius, {
      asleep: step < wakes,
      acting,
      guilty: isGuilty(node, step),
      crashed: hasCrashed(node, step),
    }),
    svg("text", { class: "uid", "font-size": font }, name),
  );
}

function captionOf(plan: Plan, placer: LabelPlacer, node: number, moment: Moment): Child {
  const { points, radius, spacing, clearings } = plan;
  const lines = captionLines(spacing, node, moment);
  if (lines.length === 0) return false;
  const font = spacing > 140 ? 14 : spacing >= ROOMY ? 12 : 10.5;
  const size: Point = [
    Math.max(...lines.map(({ length }) => length)) * font * CHARACTER,
    lines.length * font * 1.2,
  ];
  const places = [0, 0.4, -0.4, 0.8, -0.8, 1.5, -1.5].map((turn) =>
    beside(points[node], clearings[node] + turn, radius * 1.3 + 2, ...size),
  );
  return svg(
    "g",
    { class: "caption", transform: translated(placer.take(places, size)) },
    textLines(lines, 0, font),
  );
}

function captionLines(spacing: number, node: number, { step, selected }: Moment): string[] {
  const { caption, status } = lookAt(node, step);
  const { givens } = model.actors[node];
  if (spacing >= ROOMY || node === selected || isGuilty(node, step)) {
    return [hasCrashed(node, step) ? "crashed" : "", ...caption, givens.join(", ")]
      .filter(Boolean)
      .map((line) => clipped(line, 24));
  }
  // The fill already shows a status, which leaves room for one short value.
  const values = caption
    .filter((line) => line !== (status ?? "unknown"))
    .map((line) => line.replace(/^\w+: /, ""));
  const short = values.find(({ length }) => spacing > 20 && length <= spacing / 7);
  return [givens[0] === "root" ? "root" : "", status === "leader" ? status : (short ?? "")].filter(Boolean);
}
