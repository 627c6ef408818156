import type { BreadthFirst } from "./breadth-first.ts";
import { type AddEdge, ROOT, shortestPath } from "./graph-algorithms.ts";

/** So many states are expanded in search of a shorter lasso, once one is known. */
const BUDGET = 2_000_000;

export interface Lasso {
  readonly entry: number;
  /** The states after `entry`, ending with `entry` again. */
  readonly loop: readonly number[];
  /** Stem and loop together. */
  readonly length: number;
  readonly shortest: boolean;
}

/** The best lasso enters its loop at the loop's earliest state, so each candidate needs only later ones. */
export function shortestLasso(search: BreadthFirst, cycleOf: Int32Array): Lasso | undefined {
  let best: Lasso | undefined;
  let work = 0;
  let depth = 0;
  for (let entry = 0; entry < cycleOf.length; entry++) {
    while (search.layers[depth + 1] <= entry) depth++;
    const room = (best?.length ?? Infinity) - depth - 1;
    if (room < 1) break;
    if (cycleOf[entry] === 0) continue;
    if (best && work > BUDGET) return { ...best, shortest: false };
    const seen = new Set<number>();
    const edges = (state: number, add: AddEdge) =>
      search.graph.edges(state === ROOT ? entry : state, (target) => {
        if (target < entry || cycleOf[target] !== cycleOf[entry] || seen.has(target)) return;
        seen.add(target);
        add(target, 0);
      });
    const loop = shortestPath(search.graph.host, edges, (state) => state === entry, room);
    work += seen.size + 1;
    if (loop)
      best = { entry, loop: loop.map(({ vertex }) => vertex), length: depth + loop.length, shortest: true };
  }
  return best;
}
