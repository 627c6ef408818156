// The text in drawings, and how much room it takes.
import type { Point } from "../view-model.ts";
import { svg } from "./dom.ts";

/** In ems. */
const LINE = 1.25;

let ruler: CanvasRenderingContext2D | null | undefined;

/** Measured, since even a monospace font has wide characters. */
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

/** Centred vertically on the origin. */
export function textLines(lines: readonly string[], x: number, font: number): SVGElement[] {
  return lines.map((line, i) =>
    svg("text", { x, y: (i - (lines.length - 1) / 2) * font * LINE, "font-size": font }, line),
  );
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, Math.max(1, most - 1))}…` : text;
}
