// Where nodes, links and labels go in the picture of the network.
import type { Link, Point } from "../view-model.ts";
import { clamp, isLecture, widthOf } from "./dom.ts";
import { captionAt, model } from "./selectors.ts";

/** A network of over `FEW_NODES` nodes is crowded if they stand closer than `ROOMY`. */
const ROOMY = 90;
const FEW_NODES = 8;

/** With more links than this, labels make no effort to keep off them. */
const MAX_LINKS_TO_AVOID = 400;

/** Position along a link, from 0 at one node's edge to 1 at the other's. */
export type Curve = (along: number) => Point;

/** The network fitted to a pane. Only distances scale: text keeps its size, so zooming in makes room for more. */
export interface Plan {
  readonly size: Point;
  readonly points: readonly Point[];
  /** In a crowded network, only what a step touches is written out. */
  readonly isRoomy: boolean;
  readonly font: number;
  readonly leastFont: number;
  readonly radius: number;
  /** The usual distance from a node to its nearest. */
  readonly spacing: number;
  readonly curves: readonly Curve[];
  /** By node: the direction that is clearest of links. */
  readonly clearings: readonly number[];
  /** Points along the links, close enough that no label fits between two. */
  readonly trails: Boxes<{ readonly centre: Point; readonly size: Point; readonly link: number }>;
}

export function planFor(width: number, height: number): Plan {
  const captions = [...model.actors.keys()].map(longestCaption);
  const points = fitted(width, height, Math.max(...captions.map(({ length }) => length)));
  const nearest = points.map((point, i) =>
    points.reduce((least, other, j) => (i === j ? least : Math.min(least, distance(point, other))), 400),
  );
  const spacing = nearest.sort((a, b) => a - b)[points.length >> 2];
  const isRoomy = spacing >= ROOMY || points.length <= FEW_NODES;
  // In a lecture no label is smaller than the page's text. The font grows only while the captions cover little of the pane.
  const leastFont = isRoomy ? (isLecture() ? 15 : clamp(Math.sqrt(width * height) / 38, 12, 15)) : 11;
  const fitting = Math.sqrt((0.16 * width * height) / captions.join(" ").length);
  const font = isRoomy ? clamp(Math.min(9 + spacing / 16, fitting), leastFont, 17) : leastFont;
  const widestUid = Math.max(...model.actors.map(({ name }) => widthOf(name, font)));
  const radius = isRoomy
    ? clamp(widestUid / 1.7, clamp(spacing * 0.17, font * 1.1, 25), Math.max(25, spacing * 0.35))
    : clamp(spacing * 0.28, 3, 13);
  const taken = points.map((): number[] => []);
  for (const { from, to, own } of model.links) {
    if (own) continue;
    taken[from].push(from === to ? -Math.PI / 2 : angle(points[from], points[to]));
    if (from !== to) taken[to].push(angle(points[to], points[from]));
  }
  const outwards = (point: Point) => angle([width / 2, height / 2], point);
  const clearings = points.map((point, node) =>
    model.round && points.length > 2 ? outwards(point) : widestGap(taken[node]),
  );
  const curves = model.links.map((link) =>
    link.own ? ownLoop(points[link.from], clearings[link.from], radius) : curveOf(link, points, radius),
  );
  const size: Point = [width, height];
  return {
    size,
    points,
    isRoomy,
    font,
    leastFont,
    radius,
    spacing,
    curves,
    clearings,
    trails: trailsOf(curves),
  };
}

/** The plan is made for a node's longest caption, so that nothing moves from step to step. */
function longestCaption(node: number): string[] {
  return model.actors[node].look
    .map(([step]) => captionAt(node, step))
    .reduce((longest, each) => (String(each).length > String(longest).length ? each : longest), []);
}

function trailsOf(curves: readonly Curve[]): Plan["trails"] {
  const trails: Plan["trails"] = new Boxes();
  if (curves.length > MAX_LINKS_TO_AVOID) return trails;
  for (const [link, curve] of curves.entries()) {
    const count = clamp(Math.ceil(lengthOf(curve) / 4), 1, 200);
    for (let i = 0; i <= count; i++) trails.add({ centre: curve(i / count), size: [2, 2], link });
  }
  return trails;
}

export function coveredLinks({ trails }: Plan, box: { centre: Point; size: Point }): Set<number> {
  return new Set(trails.touching(box).map(({ link }) => link));
}

function fitted(width: number, height: number, captionLines: number): Point[] {
  const upright = !model.round && height > width;
  const places = model.places.map(([x, y]): Point => (upright ? [y, x] : [x, y]));
  const small = places.length <= 12;
  const hasLoops = model.links.some(({ own }) => own);
  const above = Math.max(hasLoops ? 78 : 58, 36 + 19 * captionLines);
  const margins = small ? [Math.min(160, width / 5), Math.min(above, height / 4.4)] : [48, 40];
  const [across, down] = [width, height].map((size, axis) => {
    const values = places.map((place) => place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const room = Math.min(size - 2 * margins[axis], places.length === 2 ? 440 : Infinity);
    return { middle: (least + most) / 2, scale: Math.max(room, 1) / Math.max(most - least, 1) };
  });
  // A small ring widens too: messages are wider than they are tall.
  const stretch = model.round && !small ? 1 : 2.6;
  const [scaleX, scaleY] = [
    Math.min(across.scale, down.scale * stretch),
    Math.min(down.scale, across.scale * stretch),
  ];
  const belowLoop = places.length === 1 && model.links.some(({ own }) => !own) ? 40 : 0;
  return places.map(([x, y]) => [
    width / 2 + (x - across.middle) * scaleX,
    height / 2 + (y - down.middle) * scaleY + belowLoop,
  ]);
}

function ownLoop(point: Point, direction: number, radius: number): Curve {
  const centre = moved(point, direction, radius * 1.85);
  return (along) => moved(centre, direction + Math.PI + 0.75 + along * (2 * Math.PI - 1.5), radius * 0.95);
}

function curveOf({ from, to, bent }: Link, points: readonly Point[], radius: number): Curve {
  const [a, b] = [points[from], points[to]];
  // Shapes with corners reach beyond the radius.
  const gap = radius * (model.looks.some(({ shape }) => shape !== "circle") ? 1.25 : 1.08) + 1;
  if (from === to) {
    const centre = moved(a, -Math.PI / 2, radius * 2.3);
    return (along) => moved(centre, Math.PI / 2 + 0.52 + along * (2 * Math.PI - 1.04), radius * 2);
  }
  const middle: Point = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const control = moved(
    middle,
    angle(a, b) - Math.PI / 2,
    bent ? distance(a, b) * (model.round ? 0.36 : 0.16) : 0,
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

/** A rough length, which is never 0, so that it can be divided by. */
export function lengthOf(curve: Curve): number {
  return [0, 0.25, 0.5, 0.75].reduce((sum, along) => sum + distance(curve(along), curve(along + 0.25)), 0.01);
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

/** The centre of a box that just touches a square around a point, in a direction. */
export function around(point: Point, direction: number, reach: number, [width, height]: Point): Point {
  const across = (reach + width / 2) / Math.abs(Math.cos(direction));
  const down = (reach + height / 2) / Math.abs(Math.sin(direction));
  return moved(point, direction, Math.min(across, down));
}

const CELL = 48;
/** Kept clear around each label. */
const GAP = 2;

export interface Box {
  readonly centre: Point;
  readonly size: Point;
}

/** Things in the plane, found by the cells of a grid, so that a label is compared only with what is near. */
export class Boxes<Item extends Box = Box> {
  private readonly cells = new Map<number, Item[]>();

  add(item: Item): void {
    for (const cell of cellsOf(item)) {
      if (!this.cells.has(cell)) this.cells.set(cell, []);
      this.cells.get(cell)?.push(item);
    }
  }

  /** One that spans several cells may be listed more than once. */
  touching(box: Box): Item[] {
    const [[x, y], [width, height]] = [box.centre, box.size];
    const found: Item[] = [];
    for (const cell of cellsOf(box)) {
      for (const other of this.cells.get(cell) ?? []) {
        const meetsAcross = Math.abs(x - other.centre[0]) < (width + other.size[0]) / 2 + GAP;
        if (meetsAcross && Math.abs(y - other.centre[1]) < (height + other.size[1]) / 2 + GAP)
          found.push(other);
      }
    }
    return found;
  }
}

function cellsOf({ centre, size }: Box): number[] {
  const edge = (axis: number, side: number) =>
    Math.floor((centre[axis] + side * (size[axis] / 2 + GAP)) / CELL);
  const cells: number[] = [];
  for (let x = edge(0, -1); x <= edge(0, 1); x++)
    for (let y = edge(1, -1); y <= edge(1, 1); y++) cells.push(x * 65536 + y);
  return cells;
}

interface Place {
  readonly centre: Point;
  /** How much worse it is than the ideal place. */
  readonly cost?: number;
}

/** Gives out room, first come, first served. A label gets a place where it covers nothing, or none. */
export class LabelPlacer {
  private readonly taken = new Boxes();

  constructor(
    private readonly from: Point,
    private readonly to: Point,
  ) {}

  block(centre: Point, size: Point): void {
    this.taken.add({ centre, size });
  }

  /** The cheapest free place, and of equals the first. `penalty` is for what a label may cover, but should not. */
  take<Chosen extends Place>(
    places: readonly Chosen[],
    size: Point,
    penalty: (box: Box) => number = () => 0,
  ): Chosen | undefined {
    let [best, least]: [Chosen | undefined, number] = [undefined, Infinity];
    for (const place of places) {
      const { centre, cost = 0 } = place;
      if (cost >= least || !this.isFree({ centre, size })) continue;
      const total = cost + penalty({ centre, size });
      if (total < least) [best, least] = [place, total];
    }
    if (best) this.block(best.centre, size);
    return best;
  }

  isFree(box: Box): boolean {
    const isInside = (axis: number) =>
      box.centre[axis] - box.size[axis] / 2 >= this.from[axis] &&
      box.centre[axis] + box.size[axis] / 2 <= this.to[axis];
    return isInside(0) && isInside(1) && this.taken.touching(box).length === 0;
  }
}
