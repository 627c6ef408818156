import { sameNumbers } from "../base/arrays.ts";
import { type Move, movesFrom, type Played } from "../semantics/moves.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { ROOT, type StateGraph } from "./state-graph.ts";

/**
 * The states on a shortest run to `index`. No parents are stored: looking for one in the layer above costs at
 * most one more search, and only a failure pays it.
 */
export function pathTo(search: BreadthFirst, index: number): number[] {
  if (index === ROOT) return [];
  const path = [index];
  for (let depth = search.depthOf(index) - 1; depth >= 0; depth--) {
    let parent = search.layers[depth];
    while (!search.graph.hasEdge(parent, path[path.length - 1])) parent++;
    path.push(parent);
  }
  return path.reverse();
}

/** The moves that pass through these states. Of two between the same states, it takes the one that sends more. */
export function movesAlong(
  graph: StateGraph,
  path: readonly number[],
  events: readonly (number | undefined)[] = [],
): Move[] {
  let from: Int32Array | undefined;
  return path.map((index, at) => {
    const to = graph.load(index).slice();
    let best: Played | undefined;
    for (const played of movesFrom(graph.system, from)) {
      if (played.move.event !== (events[at] ?? played.move.event)) continue;
      const { failure, state, messages } = played.effect;
      if (!failure && sameNumbers(state, to) && messages > (best?.effect.messages ?? -1)) best = played;
    }
    from = to;
    return (best as Played).move;
  });
}
