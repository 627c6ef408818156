import { movesFrom } from "../systems/moves.ts";
import type { FairLoss } from "../systems/system.ts";
import type { BreadthFirst } from "./breadth-first.ts";

/**
 * On an unreliable network: 1 for each searched state from which no goal can be reached once all that was sent is lost.
 * The search's own graph cannot tell, since its channels forget nothing. An exception or a cut by `within` counts as a
 * goal. With `onlyOwed`, no fault or optional action may help.
 */
export function strandedStates(
  { graph, layers, depth, finished }: BreadthFirst,
  { emptied }: FairLoss,
  isGoal: (state: Int32Array) => boolean,
  onlyOwed: boolean,
): Uint8Array {
  const { system, host } = graph;
  const stranded = new Uint8Array(layers[depth]);
  const reaches = new Map<string, boolean>();
  // An unfinished search may have no end of states. Where this one gives up, nothing counts as stranded.
  let budget = finished ? Infinity : stranded.length;

  /** Depth first, so that it gathers messages and does not try every subset of them. */
  function search(start: Int32Array, key: string): boolean {
    const seen = new Set([key]);
    const stack = [start];
    for (let state = stack.pop(); state !== undefined; state = stack.pop()) {
      host.checkInterrupt();
      if (--budget < 0 || system.isOutside?.(state) || isGoal(state)) return true;
      for (const { move, effect } of movesFrom(system, state)) {
        if (onlyOwed && (effect.hints < 0 || system.isOptional?.(state, move.event))) continue;
        if (effect.failure) return true;
        for (const next of [emptied(effect.state), effect.state]) {
          const name = next.join();
          if (reaches.get(name)) return true;
          if (reaches.has(name) || seen.has(name)) continue;
          if (seen.add(name).size % 4096 === 0) host.checkMemory(0);
          stack.push(next);
        }
      }
    }
    for (const name of seen) reaches.set(name, false);
    return false;
  }

  // The last states come first, so that most searches stop after one step, at a state that is known.
  for (let index = stranded.length - 1; index >= 0; index--) {
    const start = emptied(graph.load(index));
    const key = start.join();
    if (!reaches.has(key)) reaches.set(key, search(start, key));
    stranded[index] = Number(!reaches.get(key));
  }
  return stranded;
}
