import { sameNumbers } from "../../model/base/arrays.ts";
import { type Move, movesFrom, type Played } from "../systems/moves.ts";
import { STUTTER, type System } from "../systems/system.ts";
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

export function movesAlong(
  graph: StateGraph,
  path: readonly number[],
  events: readonly (number | undefined)[] = [],
): Move[] {
  return movesThrough(
    graph.system,
    path.map((index) => graph.load(index).slice()),
    events,
  );
}

/** The moves that pass through these states. Of two between the same states, it takes the one that sends more. */
export function movesThrough(
  system: System,
  states: readonly Int32Array[],
  events: readonly (number | undefined)[] = [],
): Move[] {
  return states.map((to, at) => {
    let best: Played | undefined;
    for (const played of movesFrom(system, states[at - 1])) {
      if (played.move.event !== (events[at] ?? played.move.event)) continue;
      const { failure, state, messages, hints } = played.effect;
      // A stutter has the same ends as a loop of one step, but closes no cycle.
      if (hints === STUTTER) continue;
      if (!failure && sameNumbers(state, to) && messages > (best?.effect.messages ?? -1)) best = played;
    }
    return (best as Played).move;
  });
}
