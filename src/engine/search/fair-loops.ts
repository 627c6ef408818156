import type { EdgeList } from "./edge-list.ts";
import { type AddEdge, findComponents, ROOT, shortestPath, type Visit } from "./graph-algorithms.ts";

/**
 * For each state, a positive number that names its strongly connected component among the `kept` states, if a fair
 * run can stay there: every action is taken somewhere inside it, or is disabled somewhere. Otherwise 0.
 */
export function fairComponents(edges: EdgeList, kept: (state: number) => boolean): Int32Array {
  const { cycleOf } = findComponents(edges.subgraph((_, source) => kept(source)));
  const waiting = new Map<number, Set<number>>();
  cycleOf.forEach((component, state) => {
    if (component === 0 || waiting.get(component)?.size === 0) return;
    const enabled = edges.actionsEnabledIn(state);
    const actions = waiting.get(component) ?? enabled;
    for (const action of actions) if (!enabled.has(action)) actions.delete(action);
    for (let edge = edges.first[state]; edge < edges.first[state + 1]; edge++) {
      if (cycleOf[edges.targets[edge]] === component) actions.delete(edges.actionOf(edge));
    }
    waiting.set(component, actions);
  });
  return cycleOf.map((component) => (waiting.get(component)?.size === 0 ? component : 0));
}

/** The edges of a fair loop from `entry`, which goes to the nearest waiting action until none is left. */
export function fairLoop(edges: EdgeList, componentOf: Int32Array, entry: number): number[] {
  const waiting = edges.actionsEnabledIn(entry);
  const served = (edge: number) => {
    const enabled = edges.actionsEnabledIn(edges.targets[edge]);
    return [...waiting].filter((action) => action === edges.actionOf(edge) || !enabled.has(action));
  };
  const loop: number[] = [];
  let at = entry;
  while (waiting.size > 0 || at !== entry || loop.length === 0) {
    const isGoal =
      waiting.size > 0
        ? (edge: number) => served(edge).length > 0
        : (edge: number) => edges.targets[edge] === entry;
    const leg = nearest(edges, componentOf, at, isGoal);
    for (const action of served(leg[leg.length - 1])) waiting.delete(action);
    for (const edge of leg) loop.push(edge);
    at = edges.targets[leg[leg.length - 1]];
  }
  return loop;
}

/** The edges of a shortest way to a goal inside the component. A fair component always has one. */
function nearest(
  edges: EdgeList,
  componentOf: Int32Array,
  from: number,
  isGoal: (edge: number) => boolean,
): number[] {
  const inside = edges.subgraph((edge) => componentOf[edges.targets[edge]] === componentOf[from]);
  const seen = new Set([from]);
  const onward = (state: number, add: AddEdge) =>
    inside.edges(state === ROOT ? from : state, (target, edge) => {
      if (!seen.has(target) || isGoal(edge)) add(target, edge);
      seen.add(target);
    });
  return (shortestPath(inside.host, onward, (_, edge) => isGoal(edge)) as Visit[]).map(({ label }) => label);
}
