import type { Link, Point } from "../view-model.ts";
import { clamp } from "./dom.ts";
import { model } from "./selectors.ts";

/** With less spacing than this, only what a step touches is written out. */
export const ROOMY = 90;

/** Shapes with corners reach beyond the radius. */
const REACH = model.looks.some(({ shape }) => shape !== "circle") ? 1.25 : 1.08;

/** Position along a link, from 0 at one node's edge to 1 at the other's. */
export type Curve = (along: number) => Point;

/** The network fitted to a pane. Only distances scale: text keeps its size, so zooming in makes room for more. */
export interface Plan {
  readonly points: readonly Point[];
  readonly radius: number;
  /** The usual distance from a node to its nearest. */
  readonly spacing: number;
  readonly curves: readonly Curve[];
  /** By node: the direction that is clearest of links. */
  readonly clearings: readonly number[];
}

export function planFor(width: number, height: number): Plan {
  const points = fitted(width, height);
  const nearest = points.map((point, i) =>
    points.reduce((least, other, j) => (i === j ? least : Math.min(least, distance(point, other))), 400),
  );
  const spacing = nearest.sort((a, b) => a - b)[points.length >> 2];
  const radius = clamp(spacing * 0.28, 3, spacing > 140 ? 25 : spacing >= ROOMY ? 18 : 13);
  const curves = model.links.map((link) => curveOf(link, points, radius));
  const taken = points.map((): number[] => []);
  model.links.forEach(({ from, to }, link) => {
    taken[from].push(angle(points[from], curves[link](0.1)));
    taken[to].push(angle(points[to], curves[link](0.9)));
  });
  const outwards = (point: Point) => angle([width / 2, height / 2], point);
  const clearings = points.map((point, node) =>
    model.ring && points.length > 2 ? outwards(point) : widestGap(taken[node]),
  );
  return { points, radius, spacing, curves, clearings };
}

function fitted(width: number, height: number): Point[] {
  const upright = !model.ring && height > width;
  const places = model.places.map(([x, y]): Point => (upright ? [y, x] : [x, y]));
  const small = places.length <= 12;
  const margins = small ? [Math.min(150, width / 6), Math.min(model.ring ? 72 : 62, height / 4)] : [48, 40];
  const [across, down] = [width, height].map((size, axis) => {
    const values = places.map((place) => place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const placer = Math.min(size - 2 * margins[axis], places.length === 2 ? 440 : Infinity);
    return { middle: (least + most) / 2, scale: Math.max(placer, 1) / Math.max(most - least, 1) };
  });
  // A small ring widens too: messages are wider than they are tall.
  const stretch = model.ring && !small ? 1 : model.ring ? 1.5 : 2.6;
  const [scaleX, scaleY] = [
    Math.min(across.scale, down.scale * stretch),
    Math.min(down.scale, across.scale * stretch),
  ];
  const belowLoop = places.length === 1 && model.links.length > 0 ? 40 : 0;
  return places.map(([x, y]) => [
    width / 2 + (x - across.middle) * scaleX,
    height / 2 + (y - down.middle) * scaleY + belowLoop,
  ]);
}

function curveOf({ from, to, bent }: Link, points: readonly Point[], radius: number): Curve {
  const [a, b] = [points[from], points[to]];
  const gap = radius * REACH + 1;
  if (from === to) {
    const centre = moved(a, -Math.PI / 2, radius * 2.3);
    return (along) => moved(centre, Math.PI / 2 + 0.52 + along * (2 * Math.PI - 1.04), radius * 2);
  }
  const middle: Point = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const control = moved(
    middle,
    angle(a, b) - Math.PI / 2,
    bent ? distance(a, b) * (model.ring ? 0.36 : 0.16) : 0,
  );
  const [start, end] = [moved(a, angle(a, control), gap), moved(b, angle(b, control), gap)];
  return (t) => {
    const blend = (axis: number) =>
      (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * end[axis];
    return [blend(0), blend(1)];
  };
}

function widestGap(angles: number[]): number {
  if (angles.length === 0) return Math.PI / 2;
  angles.sort((a, b) => a - b);
  const gaps = angles.map((each, i) => (angles[i + 1] ?? angles[0] + 2 * Math.PI) - each);
  const widest = gaps.indexOf(Math.max(...gaps));
  return angles[widest] + gaps[widest] / 2;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(b[0] - a[0], b[1] - a[1]);
}

export function angle(from: Point, to: Point): number {
  return Math.atan2(to[1] - from[1], to[0] - from[0]);
}

export function moved([x, y]: Point, direction: number, by: number): Point {
  return [x + by * Math.cos(direction), y + by * Math.sin(direction)];
}

export function heading(curve: Curve, along: number): number {
  return angle(curve(along - 0.01), curve(along + 0.01));
}

export function reversed(curve: Curve): Curve {
  return (along) => curve(1 - along);
}

/** The centre of a box that lies `gap` from a point, in a direction. */
export function beside(point: Point, direction: number, gap: number, width: number, height: number): Point {
  const reach = (Math.abs(Math.cos(direction)) * width + Math.abs(Math.sin(direction)) * height) / 2;
  return moved(point, direction, gap + reach);
}
