// The marks that the network, the space-time diagram and the legend share. None differs by colour alone.
import type { LinkLook, Look, Point, Shape } from "../view-model.ts";
import { classes, svg } from "./dom.ts";
import { type Curve, distance, heading, moved } from "./geometry.ts";

/** A monospace character's width, in ems. */
export const CHARACTER = 0.61;

export interface NodeFlags {
  readonly asleep?: boolean;
  readonly acting?: boolean;
  readonly guilty?: boolean;
  readonly crashed?: boolean;
}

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

/** Centred on the origin. */
export function nodeMark(
  { shape, status }: Omit<Look, "caption">,
  radius: number,
  flags: NodeFlags,
): SVGElement {
  const { asleep, acting, guilty, crashed } = flags;
  return svg(
    "g",
    { class: classes(`mark ${shape} ${status ?? ""}`, { asleep, acting, guilty, crashed }) },
    (acting || guilty) && outline(shape, radius + Math.max(3.5, radius * 0.26), "halo"),
    outline(shape, radius, "body"),
    crashed && svg("path", { class: "slash", d: `M${-radius} ${-radius}L${radius} ${radius}` }),
    guilty && badgeMark([radius * 0.95, -radius * 0.95], Math.max(6, radius * 0.4)),
  );
}

/** The cross on a guilty node. */
export function badgeMark(centre: Point, radius: number): SVGElement {
  const arm = radius * 0.42;
  return svg(
    "g",
    { class: "badge", transform: translated(centre) },
    svg("circle", { r: radius }),
    svg("path", { d: `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}` }),
  );
}

/** Where a lost message ends. */
export function lossMark(centre: Point, arm: number): SVGElement {
  const d = `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`;
  return svg("path", { class: "loss", transform: translated(centre), d });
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
  const length = 2 * distance(curve(0), curve(0.5));
  const inset = Math.min(0.4, (size * 0.8) / length);
  const head = (along: number) => arrowhead(curve(along), heading(curve, along - inset / 2), size);
  return svg(
    "g",
    { class: `link ${mark ?? ""}` },
    svg("path", { d: pathOf(curve, 0, arrow ? 1 - inset : 1) }),
    arrow && head(1),
    arrow && mark === "flipped" && head(1 - inset),
  );
}

export type Fate = "waiting" | "sent" | "delivered" | "lost";

/** A message with no room for its text. It is hollow, unlike a link's own arrowhead. */
export function dartMark(direction: number, size: number): SVGElement {
  return svg("g", { class: "dart" }, arrowhead(moved([0, 0], direction, size / 2), direction, size));
}

export function pillSize(lines: readonly string[], font: number): Point {
  return [
    Math.max(...lines.map(({ length }) => length)) * font * CHARACTER + font * 2,
    font * (lines.length * 1.2 + 0.4),
  ];
}

/** Messages in a box, with an arrow for the way they go. */
export function pillMark(lines: readonly string[], font: number, direction: number, fate: Fate): SVGElement {
  const [width, height] = pillSize(lines, font);
  const left = -width / 2;
  return svg(
    "g",
    { class: `pill ${fate}` },
    svg("rect", { x: left, y: -height / 2, width, height, rx: 5 }),
    fate === "lost"
      ? lossMark([left + font * 0.8, 0], font * 0.3)
      : arrowhead(moved([left + font * 0.8, 0], direction, font * 0.5), direction, font * 0.95),
    textLines(lines, left + font * 1.6, font),
  );
}

/** Centred vertically on the origin. */
export function textLines(lines: readonly string[], x: number, font: number): SVGElement[] {
  return lines.map((line, i) =>
    svg("text", { x, y: (i - (lines.length - 1) / 2) * font * 1.2, "font-size": font }, line),
  );
}
