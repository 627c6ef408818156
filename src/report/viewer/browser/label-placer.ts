import type { Point } from "../view-model.ts";

const CELL = 48;
/** Kept clear around each label. */
const GAP = 2;

interface Box {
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
    const meets = (other: Box, axis: number) =>
      Math.abs(box.centre[axis] - other.centre[axis]) < (box.size[axis] + other.size[axis]) / 2 + GAP;
    return cellsOf(box).flatMap(
      (cell) => this.cells.get(cell)?.filter((other) => meets(other, 0) && meets(other, 1)) ?? [],
    );
  }
}

function cellsOf({ centre, size }: Box): number[] {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    [-1, 1].map((side) => Math.floor((centre[axis] + side * (size[axis] / 2 + GAP)) / CELL)),
  );
  const cells: number[] = [];
  for (let x = left; x <= right; x++) for (let y = top; y <= bottom; y++) cells.push(x * 65536 + y);
  return cells;
}

export interface Place {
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

  private isFree(box: Box): boolean {
    const isInside = (axis: number) =>
      box.centre[axis] - box.size[axis] / 2 >= this.from[axis] &&
      box.centre[axis] + box.size[axis] / 2 <= this.to[axis];
    return isInside(0) && isInside(1) && this.taken.touching(box).length === 0;
  }
}
