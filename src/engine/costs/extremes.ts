// The least and greatest expected sum of the costs of a run's edges, from each vertex. No cost is negative.
import { endComponents, NONE } from "./components.ts";
import { type DecisionProcess, someEdge } from "./decision-process.ts";
import { BY_CHANCE, LOST, optimize, STOP } from "./policy-iteration.ts";

/** Nothing if there is any vertex from which a scheduler can go on paying for ever. */
export function greatestCosts(process: DecisionProcess, costs: readonly number[]): Float64Array | undefined {
  const componentOf = endComponents(process, () => true);
  const paysInside = (component: number, vertex: number) =>
    component !== NONE &&
    someEdge(process, vertex, (edge) => costs[edge] > 0 && componentOf[process.targets[edge]] === component);
  if (componentOf.some(paysInside)) return undefined;
  // Stopping early never adds to a cost, so it may as well be allowed everywhere.
  return optimize(process, costs, new Int32Array(componentOf.length).fill(STOP), "greatest");
}

/**
 * A run that goes on for ever at no cost is as good as one that stops. `unfairAmong` is given the end components that
 * cost nothing, and names those in which no run may stay.
 */
export function leastCosts(
  process: DecisionProcess,
  costs: readonly number[],
  unfairAmong?: (componentOf: Int32Array) => ReadonlySet<number>,
): Float64Array {
  const free = endComponents(process, (edge) => costs[edge] === 0);
  const unfair = unfairAmong?.(free);
  const goals = [...free.keys()].filter(
    (vertex) => process.mayStop[vertex] || (free[vertex] !== NONE && !unfair?.has(free[vertex])),
  );
  return optimize(process, costs, policyToReach(process, goals), "least");
}

/** It comes to a goal with probability 1, from every vertex where any policy does. */
function policyToReach(process: DecisionProcess, goals: readonly number[]): Int32Array {
  const { isChance, first, end, targets } = process;
  // The edges into each vertex, as linked lists.
  const lastIn = new Int32Array(first.length).fill(NONE);
  const earlierIn = new Int32Array(targets.length);
  const sources = new Int32Array(targets.length);
  for (let vertex = 0; vertex < first.length; vertex++) {
    for (let edge = first[vertex]; edge < end[vertex]; edge++) {
      sources[edge] = vertex;
      earlierIn[edge] = lastIn[targets[edge]];
      lastIn[targets[edge]] = edge;
    }
  }
  const isRisky = new Uint8Array(first.length);
  for (let before = first.length; ; ) {
    process.host.checkInterrupt();
    const policy = new Int32Array(first.length).fill(LOST);
    const reached = [...goals];
    for (const goal of goals) policy[goal] = STOP;
    for (const vertex of reached) {
      for (let edge = lastIn[vertex]; edge !== NONE; edge = earlierIn[edge]) {
        const from = sources[edge];
        if (policy[from] !== LOST || isRisky[from]) continue;
        policy[from] = isChance[from] ? BY_CHANCE : edge;
        reached.push(from);
      }
    }
    if (reached.length === before) return policy;
    before = reached.length;
    for (const vertex of reached)
      if (isChance[vertex] && someEdge(process, vertex, (edge) => policy[targets[edge]] === LOST))
        isRisky[vertex] = 1;
  }
}
