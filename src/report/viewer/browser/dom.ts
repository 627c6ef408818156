// Elements are built, never parsed, so users' strings can only become text.
import type { Point } from "../view-model.ts";

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | undefined>;

export function html(tag: string, attributes: Attributes, ...children: (Child | Child[])[]): HTMLElement {
  return filled(document.createElement(tag), attributes, children.flat());
}

export function svg(tag: string, attributes: Attributes, ...children: (Child | Child[])[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children.flat());
}

function filled<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

export function fill<Parent extends Element>(parent: Parent, children: readonly Child[]): Parent {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** The names whose flags are set. */
export function classes(base: string, flags: Record<string, unknown>): string {
  return [base, ...Object.keys(flags).filter((name) => flags[name])].join(" ");
}

export function isLecture(): boolean {
  return document.documentElement.hasAttribute("data-lecture");
}

/** Pixels in one unit of a drawing, so that drawings grow with the page's text. */
export function unit(): number {
  const style = getComputedStyle(document.documentElement);
  return Number.parseFloat(style.fontSize) / Number(style.getPropertyValue("--units-per-rem"));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** The height of a line of text in a drawing, in ems. */
const LINE = 1.25;

let ruler: CanvasRenderingContext2D | null | undefined;

/** The width is measured, since even a monospace font has wide characters. */
export function widthOf(text: string, font: number): number {
  if (ruler === undefined) {
    ruler = document.createElement("canvas").getContext("2d");
    const family = getComputedStyle(document.documentElement).getPropertyValue("--mono");
    if (ruler) ruler.font = `bold 100px ${family}`;
  }
  return ((ruler?.measureText(text).width ?? 61 * text.length) * font) / 100;
}

export function sizeOf(lines: readonly string[], font: number): Point {
  return [Math.max(...lines.map((line) => widthOf(line, font))), lines.length * font * LINE];
}

/** A label's paragraphs, each as its lines. */
export type Wording = readonly (readonly string[])[];

/** A `text` for each paragraph, from `left`, and centred vertically on the origin. */
export function textLines(wording: Wording, left: number, font: number): SVGElement[] {
  let row = -(wording.flat().length + 1) / 2;
  const span = (line: string) => svg("tspan", { x: left, y: ++row * font * LINE }, line);
  return wording.map((lines) => svg("text", { "font-size": font }, lines.map(span)));
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, Math.max(1, most - 1))}…` : text;
}
