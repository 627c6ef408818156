import type { BreadthFirst } from "./breadth-first.ts";
import type { StateGraph } from "./state-graph.ts";

/** Expansions to spend on a shorter lasso once one is known. */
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
    const parents = new Map<number, number>();
    const loop = shortestLoop(search.graph, cycleOf, entry, room, parents);
    work += parents.size + 1;
    if (loop) best = { entry, loop, length: depth + loop.length, shortest: true };
  }
  return best;
}

function shortestLoop(
  graph: StateGraph,
  cycleOf: Int32Array,
  entry: number,
  maxLength: number,
  parents: Map<number, number>,
): number[] | undefined {
  let frontier = [entry];
  for (let length = 1; length <= maxLength && frontier.length > 0; length++) {
    const next: number[] = [];
    for (const state of frontier) {
      for (let edge = 0, count = graph.edgesOf(state); edge < count; edge++) {
        const target = graph.targets[edge];
        if (target === entry) {
          const loop = [entry];
          for (let back = state; back !== entry; back = parents.get(back) as number) loop.push(back);
          return loop.reverse();
        }
        if (target < entry || cycleOf[target] !== cycleOf[entry] || parents.has(target)) continue;
        parents.set(target, state);
        next.push(target);
      }
    }
    frontier = next;
  }
  return undefined;
}
