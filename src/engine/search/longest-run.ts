import type { StateGraph } from "./state-graph.ts";

/** The most steps in a run, once the graph is complete: Infinity if it has a cycle. */
export function longestRun(graph: StateGraph): number {
  const { size } = graph;
  const successors = (state: number) => {
    const count = graph.edgesOf(state);
    return graph.targets.subarray(0, count);
  };
  const waysIn = new Int32Array(size);
  for (let state = 0; state < size; state++) for (const next of successors(state)) waysIn[next]++;
  // A state is peeled off after all its predecessors, so in the layer of the longest run to it.
  let layer = [...waysIn.keys()].filter((state) => waysIn[state] === 0);
  let [left, steps] = [size, -1];
  for (; layer.length > 0; steps++) {
    left -= layer.length;
    layer = layer.flatMap((state) => [...successors(state)].filter((next) => --waysIn[next] === 0));
  }
  return left > 0 ? Infinity : Math.max(0, steps);
}
