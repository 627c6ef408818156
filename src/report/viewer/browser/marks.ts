// The marks that the network, the space-time diagram and the legend share. None differs by colour alone.
import type { LinkLook, Look, Message, Point, Shape } from "../view-model.ts";
import { byId, type Child, classes, fill, html, svg, textLines, type Wording } from "./dom.ts";
import { type Curve, distance, heading, lengthOf, moved } from "./geometry.ts";
import { type Anchor, type Placed, tetherEnd } from "./labels.ts";
import { model } from "./selectors.ts";

type NodeFlags = Partial<
  Record<"asleep" | "acting" | "guilty" | "chosen" | "crashed" | "byzantine", boolean>
>;

export function translated([x, y]: Point): string {
  return `translate(${x.toFixed(1)} ${y.toFixed(1)})`;
}

function outline(shape: Shape, radius: number, name: string): SVGElement {
  if (shape === "circle") return svg("circle", { class: name, r: radius });
  const [corners, turn, reach] = { square: [4, 0.5, 1.27], diamond: [4, 0, 1.27], hexagon: [6, 0, 1.1] }[
    shape
  ];
  const points = Array.from({ length: corners }, (_, i) =>
    moved([0, 0], (2 * Math.PI * (i + turn)) / corners, radius * reach),
  );
  return svg("polygon", { class: name, points: points.join(" ") });
}

const haloOf = (radius: number) => radius + Math.max(3.5, radius * 0.26);

/** Half the side of a square that holds a node's mark. */
export function reachOf(shape: Shape, radius: number, hasHalo: boolean): number {
  const corners = { circle: 1, square: 1, diamond: 1.27, hexagon: 1.1 }[shape];
  return hasHalo ? Math.max(haloOf(radius) * corners, radius * 0.95 + badgeOf(radius)) : radius * corners + 1;
}

const badgeOf = (radius: number) => Math.max(6, radius * 0.4);

function horns(radius: number): SVGElement {
  const at = (x: number, y: number) => `${x * radius},${y * radius}`;
  const horn = (side: number) =>
    `M${at(side * 0.15, -0.7)}L${at(side * 1.05, -1.3)}L${at(side * 0.8, -0.1)}Z`;
  return svg("path", { class: "horns", d: horn(-1) + horn(1) });
}

/** Centred on the origin. */
export function nodeMark(
  { shape, status }: Omit<Look, "caption">,
  radius: number,
  flags: NodeFlags,
): SVGElement {
  const { acting, guilty, chosen, crashed, byzantine } = flags;
  return svg(
    "g",
    { class: classes(`mark ${shape} ${status ?? ""}`, flags) },
    (acting || guilty || chosen) && outline(shape, haloOf(radius), "halo"),
    byzantine && horns(radius),
    outline(shape, radius, "body"),
    crashed && svg("path", { class: "slash", d: `M${-radius} ${-radius}L${radius} ${radius}` }),
    guilty && badgeMark([radius * 0.95, -radius * 0.95], badgeOf(radius)),
  );
}

const cross = (arm: number) => `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`;

/** The cross on a guilty node. */
export function badgeMark(centre: Point, radius: number): SVGElement {
  return svg(
    "g",
    { class: "badge", transform: translated(centre) },
    svg("circle", { r: radius }),
    svg("path", { d: cross(radius * 0.42) }),
  );
}

/** The marks for an action, a crash and a restart stand on a lane. */
export function actionMark(size: number): SVGElement {
  return outline("diamond", size / 2, "action-mark");
}

export function crashMark(size: number): SVGElement {
  return svg("path", { class: "crash", d: `M${-size / 2} ${-size / 2}l${size} ${size}` });
}

export function restartMark(size: number): SVGElement {
  return svg("path", {
    class: "restart",
    d: `M${-size / 2} ${-size / 1.7}L${size / 1.7} 0L${-size / 2} ${size / 1.7}Z`,
  });
}

/** Where a lost message ends. */
export function lossMark(centre: Point, arm: number): SVGElement {
  return svg("path", { class: "loss", transform: translated(centre), d: cross(arm) });
}

export function arrowhead(tip: Point, direction: number, size: number): SVGElement {
  const points = [tip, moved(tip, direction + 2.75, size), moved(tip, direction - 2.75, size)];
  return svg("polygon", { class: "head", points: points.join(" ") });
}

export function pathOf(curve: Curve, from = 0, to = 1): string {
  const straight =
    distance(curve(0), curve(0.5)) + distance(curve(0.5), curve(1)) < distance(curve(0), curve(1)) + 0.05;
  const pieces = straight ? 1 : 32;
  return `M${Array.from({ length: pieces + 1 }, (_, i) => curve(from + ((to - from) * i) / pieces)).join("L")}`;
}

/** The arrow, if any, is at the curve's end. A flipped link has two heads. */
export function linkMark(curve: Curve, arrow: boolean, mark: LinkLook["mark"], size: number): SVGElement {
  const inset = Math.min(0.4, (size * 0.8) / lengthOf(curve));
  const head = (along: number) => arrowhead(curve(along), heading(curve, along - inset / 2), size);
  return svg(
    "g",
    { class: `link ${mark ?? ""}` },
    svg("path", { d: pathOf(curve, 0, arrow ? 1 - inset : 1) }),
    arrow && head(1),
    arrow && mark === "flipped" && head(1 - inset),
  );
}

export type Fate = "waiting" | "sent" | "delivered" | "ignored" | "lost" | "unsent";

/** A message with no room for its text. It is hollow, unlike a link's own arrowhead. */
export function dartMark(direction: number, size: number): SVGElement {
  return svg("g", { class: "dart" }, arrowhead(moved([0, 0], direction, size / 2), direction, size));
}

/** What a pill adds to the size of its text. */
export const pillPadding = (font: number): Point => [font * 1.9, font * 0.3];

/** Messages in a box, with an arrow for the way they go. */
export function pillMark(
  { wording, size: [width, height] }: { wording: Wording; size: Point },
  font: number,
  direction: number,
  fate: Fate,
): SVGElement {
  const left = -width / 2;
  const [tip, tail] = [0.55, -0.55].map((by) => moved([left + font * 0.85, 0], direction, font * by));
  return svg(
    "g",
    { class: `pill ${fate}` },
    svg("rect", { x: left, y: -height / 2, width, height, rx: fate === "ignored" ? 0 : 5 }),
    svg("path", { d: `M${tail}L${moved(tip, direction, -font * 0.4)}` }),
    arrowhead(tip, direction, font * 0.75),
    textLines(wording, left + font * 1.6, font),
  );
}

/** Ties a label to its link or node. */
export function tetherMark(name: string, placed: Placed<Anchor>): SVGElement {
  const [x, y] = placed.anchor.at;
  return svg(
    "g",
    { class: `tether ${name}` },
    svg("path", { d: `M${x},${y}L${tetherEnd(placed)}` }),
    svg("circle", { cx: x, cy: y, r: 3 }),
  );
}

/** Lists only the marks that this run uses. A lecture also leaves out the "usual" ones, to save room. */
export function drawLegend(): void {
  const schedules = model.kind === "asynchronous";
  const hasStatus = (wanted: Look["status"]) => model.looks.some(({ status }) => status === wanted);
  const hasLink = (wanted: LinkLook["mark"]) =>
    model.links.some(({ look }) => look.some(([, { mark }]) => mark === wanted));
  const hasMessage = (test: (message: Message) => unknown) => model.messages.some(test);
  const sends = model.messages.length > 0;
  fill(byId("legend"), [
    ...model.legend.slice(0, 12).map(([shape, meaning]) => node(meaning, { shape })),
    hasStatus("leader") && node("leader", { status: "leader" }),
    hasStatus("not-leader") && node("not leader", { status: "not-leader" }),
    model.actors.some(({ wakes }) => wakes > 0) && node("asleep", {}, { asleep: true }),
    schedules && entry("acts", nodeMark({ shape: "circle" }, 8.5, { acting: true }), "usual"),
    Boolean(model.failure?.guilty.length) && node("guilty", {}, { guilty: true }),
    model.actors.some(({ byzantine }) => byzantine) && node("Byzantine", {}, { byzantine: true }),
    model.actors.some(({ down }) => down.length > 0) && node("crashed", {}, { crashed: true }),
    model.actors.some(({ down }) => down[0]?.[1] !== undefined) &&
      entry("restarts", restartMark(12), "usual"),
    model.frames.some(({ action }) => action !== undefined) && entry("action", actionMark(12), "usual"),
    hasLink("flipped") && link("flipped"),
    hasLink("pruned") && link("pruned"),
    sends && schedules && pill("in flight", "waiting", "usual"),
    sends && pill(schedules ? "just sent" : "carried this round", "sent", "usual"),
    sends && schedules && pill("just received", "delivered", "usual"),
    hasMessage(({ ignored }) => ignored) && pill("ignored", "ignored"),
    hasMessage(({ lost, unsent }) => lost !== undefined && !unsent) && pill("lost", "lost"),
    hasMessage(({ unsent }) => unsent) && pill("not sent", "unsent"),
    hasMessage(({ copied }) => copied !== undefined) &&
      entry("duplicated", svg("text", { class: "says" }, "×2"), "usual"),
    entry(
      model.kind === "machine" ? "changes" : "output changes",
      svg("rect", { class: "change", x: -5, y: -5, width: 10, height: 10 }),
      "usual",
    ),
    sends && entry("message", dartMark(0, 14), "usual when-crowded"),
  ]);
}

function entry(meaning: string, mark: Child, name?: string): HTMLElement {
  return html(
    "li",
    { class: name },
    svg("svg", { viewBox: "-17 -14 34 28", "aria-hidden": "true" }, mark),
    meaning,
  );
}

function node(meaning: string, look: Partial<Look>, flags: NodeFlags = {}): HTMLElement {
  return entry(meaning, nodeMark({ shape: "circle", ...look }, 8.5, flags));
}

function link(mark: "flipped" | "pruned"): HTMLElement {
  return entry(
    mark,
    linkMark((along) => [32 * along - 16, 0], mark === "flipped", mark, 12),
  );
}

function pill(meaning: string, fate: Fate, name?: string): HTMLElement {
  return entry(meaning, pillMark({ wording: [["m"]], size: [28, 17] }, 11, 0, fate), name);
}
