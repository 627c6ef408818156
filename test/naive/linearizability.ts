import { copy, keyOf, permutations, subsets } from "./data.ts";
import { TooLarge } from "./explore.ts";

// Linearizability by its definition: take the calls and returns of each whole run, and try every order of them.

/** The length of the shortest run whose operations have no order. */
export function shortestUnlinearizable({ starts, horizon, maxStates }, object) {
  const seen = new Map();
  const verdicts = new Map();
  const queue = [];
  function visit(vertex, earlier, steps) {
    const operations = timed(earlier, vertex, object);
    const key = keyOf(operations);
    if (!seen.has(vertex)) seen.set(vertex, new Set());
    if (!seen.get(vertex).has(key)) queue.push({ vertex, operations, key, steps });
    seen.get(vertex).add(key);
    if (queue.length > 10 * maxStates) throw new TooLarge();
  }
  for (const vertex of starts) visit(vertex, [], 0);
  for (const { vertex, operations, key, steps } of queue) {
    if (!verdicts.has(key)) verdicts.set(key, hasOrder(operations, object));
    if (!verdicts.get(key)) return steps;
    if (steps < horizon) for (const { to } of vertex.edges) visit(to, operations, steps + 1);
  }
  return Infinity;
}

/** Each operation so far, with the times of its call and its return. The clock ticks only when one of them happens. */
function timed(earlier, { nodes }, object) {
  const now = 1 + Math.max(0, ...earlier.map(({ from, to }) => to ?? from));
  return nodes
    .filter(({ byzantine }) => !byzantine)
    .flatMap((node) =>
      object.operations(node).map(({ call, result }, place) => {
        const known = earlier.find((each) => each.node === node.index && each.place === place);
        const to = result === undefined ? undefined : (known?.to ?? now);
        return { node: node.index, place, call, result, from: known?.from ?? now, to };
      }),
    );
}

/** Within one step, only a node's own operations have an order. */
const precedes = (a, b) => a.to < b.from || (a.to === b.from && a.node === b.node && a.place < b.place);

function hasOrder(operations, { start, apply }) {
  const returned = operations.filter(({ to }) => to !== undefined);
  const pending = operations.filter(({ to }) => to === undefined);
  function fits(order) {
    let state = start;
    return order.every((operation, at) => {
      if (order.slice(at + 1).some((later) => precedes(later, operation))) return false;
      const [next, result] = apply(copy(state), operation.call);
      state = next;
      return operation.to === undefined || keyOf(result) === keyOf(operation.result);
    });
  }
  return subsets(pending, Infinity).some((done) => permutations([...returned, ...done]).some(fits));
}
