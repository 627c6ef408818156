import type { Point } from "../view-model.ts";
import { clamp } from "./dom.ts";
import { type Plan, ROOMY } from "./geometry.ts";

/** Keeps labels off the nodes and off each other, first come, first served. */
export class LabelPlacer {
  private readonly boxes: { readonly centre: Point; readonly size: Point }[];

  constructor(
    private readonly bounds: Point,
    { points, radius, curves, spacing }: Plan,
  ) {
    this.boxes = points.map((centre) => ({ centre, size: [radius * 2.3, radius * 2.3] }));
    // Arrowheads sit at the links' ends.
    const ends = spacing < ROOMY ? [] : curves.flatMap((curve) => [curve(0.05), curve(0.95)]);
    for (const centre of ends) this.boxes.push({ centre, size: [14, 14] });
  }

  /** Takes the first of the places that cover least. */
  take(places: readonly Point[], size: Point): Point {
    const inside = places.map(
      ([x, y]): Point => [
        clamp(x, size[0] / 2 + 3, this.bounds[0] - size[0] / 2 - 3),
        clamp(y, size[1] / 2 + 3, this.bounds[1] - size[1] / 2 - 3),
      ],
    );
    const covered = inside.map((centre) => this.covered(centre, size));
    const centre = inside[covered.indexOf(Math.min(...covered))];
    this.boxes.push({ centre, size });
    return centre;
  }

  private covered(centre: Point, size: Point): number {
    let area = 0;
    for (const box of this.boxes) {
      const shared = (axis: number) =>
        clamp((size[axis] + box.size[axis]) / 2 - Math.abs(centre[axis] - box.centre[axis]), 0, size[axis]);
      area += shared(0) * shared(1);
    }
    return area;
  }
}
