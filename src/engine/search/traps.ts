import { endsIn } from "../systems/system.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { type AddEdge, canLeave } from "./graph-algorithms.ts";
import type { StateGraph } from "./state-graph.ts";
import { strandedStates } from "./stranded.ts";

// A state is trapped if no run from it comes to a way out: an end, a cut by `within`, or an exception.

/** The most states that the quick test may look at for the sake of one. */
const MAX_DETOUR = 1_000_000;
/** Marks a state in `leadsOn` that is known to reach a way out. */
const GETS_OUT = 2;

/** The trapped state that is nearest to the start, once the search is complete. */
export function firstTrapped(search: BreadthFirst): number | undefined {
  const { graph, expanded } = search;
  const { system } = graph;
  if (system.fairLoss) {
    const first = strandedStates(search, system.fairLoss, (state) => endsIn(system, state), false).indexOf(1);
    return first < 0 ? undefined : first;
  }
  if (allGetOut(search)) return undefined;
  const edges = (state: number, add: AddEdge) => {
    for (const target of successorsOf(graph, state) ?? [expanded]) add(target, 0);
  };
  const first = canLeave({ host: graph.host, size: expanded, edges }).indexOf(0);
  return first < 0 ? undefined : first;
}

/**
 * A quick test, which may say no wrongly but never yes. It goes from the last state to the first, so a state gets out
 * if it can reach a later one. The search has seen such an edge for most states, and those are not expanded again.
 */
function allGetOut({ graph, expanded, leadsOn, firstBackward }: BreadthFirst): boolean {
  let budget = expanded / 4;
  for (let from = expanded - 1; from >= firstBackward; from--) {
    if (leadsOn[from] > 0) continue;
    const cameFrom = new Map([[from, from]]);
    const stack: number[] = [];
    let state: number | undefined = from;
    for (; state !== undefined; state = stack.pop()) {
      const targets = successorsOf(graph, state);
      if (targets === undefined || targets.some((next) => next > from || leadsOn[next] === GETS_OUT)) break;
      if (--budget < 0 || cameFrom.size > MAX_DETOUR) return false;
      for (const next of targets) {
        if (cameFrom.has(next)) continue;
        cameFrom.set(next, state);
        stack.push(next);
      }
    }
    if (state === undefined) return false;
    for (; state !== from; state = cameFrom.get(state) as number) leadsOn[state] = GETS_OUT;
  }
  return true;
}

/** Gives nothing at a way out. */
function successorsOf(graph: StateGraph, index: number): number[] | undefined {
  const { system } = graph;
  const targets: number[] = [];
  graph.edges(index, (target) => targets.push(target));
  const isWayOut =
    targets.length === 0 || graph.exceptions.length > 0 || (system.isOptional && endsIn(system, graph.state));
  return isWayOut ? undefined : targets;
}
