import { type DecisionProcess, someEdge } from "./decision-process.ts";

/** In place of a component's number. */
export const NONE = -1;

type EdgeTest = (edge: number, from: number) => boolean;

/** Tarjan's strongly connected components over some of the edges. Each is visited after all that it leads to. */
export function eachComponent(
  { first, end, targets, host }: DecisionProcess,
  follows: EdgeTest,
  visit: (members: number[]) => void,
): void {
  host.checkInterrupt();
  const size = first.length;
  /** Order of discovery while a vertex is on the stack; -1 once its component is closed. */
  const order = new Int32Array(size);
  const low = new Int32Array(size);
  const next = Int32Array.from(first);
  const stack: number[] = [];
  const path: number[] = [];
  let visited = 0;
  const enter = (vertex: number) => {
    order[vertex] = low[vertex] = ++visited;
    stack.push(vertex);
    path.push(vertex);
  };
  for (let root = 0; root < size; root++) {
    if (order[root] === 0) enter(root);
    while (path.length > 0) {
      const vertex = path[path.length - 1];
      const edge = next[vertex];
      if (edge === end[vertex]) {
        path.pop();
        if (low[vertex] < order[vertex]) continue;
        const members = stack.splice(stack.lastIndexOf(vertex)).reverse();
        for (const member of members) order[member] = -1;
        visit(members);
      } else if (!follows(edge, vertex)) next[vertex]++;
      else if (order[targets[edge]] === 0) enter(targets[edge]);
      else {
        if (order[targets[edge]] > 0) low[vertex] = Math.min(low[vertex], low[targets[edge]]);
        next[vertex]++;
      }
    }
  }
}

/**
 * The maximal end components: the sets in which a scheduler can keep a run for ever by `allowed` edges, whatever chance
 * does. Each vertex gets the number of its own, or `NONE`.
 */
export function endComponents(process: DecisionProcess, allowed: (edge: number) => boolean): Int32Array {
  const { isChance, targets } = process;
  const componentOf = new Int32Array(isChance.length);
  const stays = (edge: number, from: number) =>
    componentOf[from] !== NONE && componentOf[targets[edge]] === componentOf[from] && allowed(edge);
  const canStay = (vertex: number) =>
    isChance[vertex]
      ? !someEdge(process, vertex, (edge) => !stays(edge, vertex))
      : someEdge(process, vertex, (edge) => stays(edge, vertex));
  for (let shrank = true; shrank; ) {
    shrank = false;
    const found = new Int32Array(componentOf.length);
    const order: number[] = [];
    eachComponent(process, stays, (members) => {
      for (const member of members) {
        found[member] = componentOf[member] === NONE ? NONE : members[0];
        if (found[member] !== NONE) order.push(member);
      }
    });
    componentOf.set(found);
    for (const vertex of order) {
      if (canStay(vertex)) continue;
      componentOf[vertex] = NONE;
      shrank = true;
    }
  }
  return componentOf;
}
