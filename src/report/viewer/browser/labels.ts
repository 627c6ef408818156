// Where the words in the picture of the network go. A label wraps, and then moves away on a tether, before it is cut.
import type { Point } from "../view-model.ts";
import { clamp, sizeOf, type Wording } from "./dom.ts";
import {
  angle,
  around,
  type Box,
  Boxes,
  coveredLinks,
  distance,
  LabelPlacer,
  moved,
  type Plan,
} from "./geometry.ts";

/** Characters in a line. */
const WIDTHS = [28, 20, 14, 9];
/** The lines that a cut label keeps, and the characters in each. */
const CUTS = [
  [6, 20],
  [3, 14],
  [1, 14],
];
/** How far a label may stand from what it names. Those after the first few are in the empty parts of the pane. */
const GAPS = [0, 10, 24, 42, 64, 90, 120, 155, 195, 240, 300, 380];
const NEAR_GAPS = GAPS.slice(0, 3);
const TURNS = Array.from({ length: 24 }, (_, i) => (Math.ceil(i / 2) * (i % 2 ? 1 : -1) * Math.PI) / 12);

/** A point that a label may be tied to. It stands at least `reach` away, and best in `direction`. */
export interface Anchor {
  readonly at: Point;
  readonly direction: number;
  readonly reach: number;
  readonly cost: number;
}

interface Request<From extends Anchor> {
  readonly paragraphs: readonly string[];
  readonly anchors: readonly From[];
  readonly font: number;
  /** What its frame adds to the size of its text. */
  readonly padding: Point;
  /** Only a label that is needed is moved far, or cut. */
  readonly isNeeded: boolean;
  /** The cost of covering a link. */
  readonly crossing: (link: number) => number;
}

export interface Placed<From extends Anchor> extends Box {
  readonly wording: Wording;
  readonly anchor: From;
  readonly gap: number;
}

/** Gives out the room of one picture. Every fault of a place has a cost, and the cheapest place wins. */
export class Labels extends LabelPlacer {
  private readonly tethers = new Boxes();

  constructor(private readonly plan: Plan) {
    super([2, 2], [plan.size[0] - 2, plan.size[1] - 2]);
  }

  place<From extends Anchor>(request: Request<From>): Placed<From> | undefined {
    const { paragraphs, isNeeded } = request;
    const whole = WIDTHS.map((width) => wrapped(paragraphs, width));
    const cuts = isNeeded ? CUTS.map(([lines, width]) => [cut(wrapped(paragraphs, width), lines)]) : [];
    for (const wordings of [whole, ...cuts]) {
      const placed = this.cheapest(request, wordings);
      if (!placed) continue;
      this.block(placed.centre, placed.size);
      // A tether whose start is hidden would seem to come from another label.
      this.block(placed.anchor.at, [2, 2]);
      for (const box of tetherOf(placed)) this.tethers.add(box);
      return placed;
    }
    return undefined;
  }

  private cheapest<From extends Anchor>(request: Request<From>, wordings: readonly Wording[]) {
    const pane = this.plan.size;
    let [best, least]: [Placed<From> | undefined, number] = [undefined, Infinity];
    const sized = [...new Map(wordings.map((wording) => [String(wording), wording])).values()]
      .map((wording) => ({
        wording,
        lines: wording.flat().length,
        size: padded(sizeOf(wording.flat(), request.font), request.padding),
      }))
      // One huge label would take the room of all the others.
      .filter(({ size }) => size[0] * size[1] < (pane[0] * pane[1]) / 6);
    for (const gap of request.isNeeded ? GAPS : NEAR_GAPS) {
      for (const { wording, lines, size } of sized) {
        for (const anchor of request.anchors) {
          for (const turn of TURNS) {
            const cost = gap / 7 + 2.5 * lines + anchor.cost + Math.abs(turn);
            if (cost >= least) break;
            const centre = around(anchor.at, anchor.direction + turn, anchor.reach + gap, size);
            const placed = { centre, size, wording, anchor, gap };
            if (!this.isFree(placed)) continue;
            const total = cost + this.clutterOf(placed, request.crossing);
            if (total < least) [best, least] = [placed, total];
          }
        }
      }
    }
    return best;
  }

  /** The cost of the links and tethers that it covers, and of what its own tether runs under. */
  private clutterOf(placed: Placed<Anchor>, crossing: (link: number) => number): number {
    const links = [...coveredLinks(this.plan, placed)].reduce((sum, link) => sum + crossing(link), 0);
    const hidden = tetherOf(placed).filter((box) => !this.isFree(box)).length;
    return links + 8 * (hidden + this.tethers.touching(placed).length);
  }
}

const padded = ([width, height]: Point, [across, down]: Point): Point => [width + across, height + down];

/** The point of a label that is nearest to its anchor. */
export function tetherEnd({ centre, size, anchor }: Placed<Anchor>): Point {
  const nearest = (axis: number) =>
    centre[axis] + clamp(anchor.at[axis] - centre[axis], 3 - size[axis] / 2, size[axis] / 2 - 3);
  return [nearest(0), nearest(1)];
}

/** Points along a label's tether. */
function tetherOf(placed: Placed<Anchor>): Box[] {
  const [{ at, reach }, end] = [placed.anchor, tetherEnd(placed)];
  const [length, boxes]: [number, Box[]] = [distance(at, end), []];
  // A node's mark is in the way of its caption's tether, but a message's tether is seen from its start.
  for (let along = reach > 10 ? reach * 1.5 : 0; along < length - 6; along += 10)
    boxes.push({ centre: moved(at, angle(at, end), along), size: [0, 0] });
  return boxes;
}

/** A wrapped line begins with its space, as an indent. A word is split only if it is longer than the widest line. */
function wrapped(paragraphs: readonly string[], width: number): Wording {
  const words = new RegExp(` ?[^ ,]{1,${WIDTHS[0]}},?|[ ,]`, "gu");
  return paragraphs.map((paragraph) => {
    const lines = [""];
    for (const word of paragraph.match(words) ?? []) {
      const last = lines.length - 1;
      if (lines[last] !== "" && (lines[last] + word).length > width) lines.push(word);
      else lines[last] += word;
    }
    return lines;
  });
}

/** The first lines, and a sign that there are more. */
function cut(wording: Wording, most: number): Wording {
  if (wording.flat().length <= most) return wording;
  let left = most;
  return wording.flatMap((lines) => {
    const some = lines.slice(0, Math.max(0, left));
    left -= lines.length;
    return some.length > 0 ? [left > 0 ? some : some.with(-1, `${some.at(-1)}…`)] : [];
  });
}
