import { keyOf, orderOf, sum } from "./data.ts";
import { withHistory } from "./history.ts";
import { THROWN } from "./process.ts";
import { isUnowed } from "./schedules.ts";
import { systemOf } from "./systems.ts";

export class TooLarge extends Error {}

const throws = (step) => step === THROWN || step.to === THROWN;

export const boundOn = (bound, network) => (typeof bound === "function" ? bound(network) : bound);

/**
 * The whole state graph of a spec on one network, kept as objects. A vertex is `{ state, view, nodes, depth,
 * edges, stutters, ends, outside }` and an edge `{ to, moves, messages }`. `thrownAt` is the length of the shortest
 * run that throws.
 */
export function explore(spec, network, maxStates = Infinity) {
  const plain = systemOf(spec, network);
  const system = spec.history ? withHistory(plain, spec.history) : plain;
  const horizon = boundOn(spec.horizon ?? Infinity, system.network);
  const known = new Map();

  function vertexOf(state, depth) {
    // The random machines hide their code, so the engine must keep their orders of keys apart.
    const key = keyOf(state) + (spec.automaton.kind === "machine" ? orderOf(state) : "");
    if (!known.has(key)) {
      if (known.size === maxStates) throw new TooLarge();
      const view = system.view(state);
      const outside = spec.within !== undefined && !spec.within(view);
      const unexpanded = { edges: [], stutters: [], enabled: new Set(), ends: false };
      known.set(key, { state, view, nodes: view.nodes ?? [], depth, outside, ...unexpanded });
    }
    return known.get(key);
  }

  const first = system.starts();
  const starts = first.filter((state) => state !== THROWN).map((state) => vertexOf(state, 0));
  let thrownAt = first.includes(THROWN) ? 0 : Infinity;
  for (const vertex of known.values()) {
    if (vertex.outside) continue;
    const steps = system.next(vertex.state);
    vertex.ends = steps.every(isUnowed);
    vertex.goesOn = steps.length > 0;
    vertex.enabled = new Set(steps.flatMap(({ serves }) => serves ?? []));
    vertex.throws = steps.some(throws);
    vertex.mayThrow = steps.some((step) => throws(step) && !step.optional);
    if (vertex.depth === horizon) continue;
    if (steps.some(throws)) thrownAt = Math.min(thrownAt, vertex.depth + 1);
    vertex.stutters = steps
      .filter(({ stutter }) => stutter)
      .map((step) => ({ ...step, to: vertex, messages: 0 }));
    vertex.edges = steps
      .filter((step) => !throws(step) && !step.stutter)
      .map(({ to, moves, messages, ...rest }) => ({
        ...rest,
        to: vertexOf(to, vertex.depth + 1),
        moves,
        messages: messages ?? sum(moves.map(({ sent }) => sent.length)),
      }));
  }
  return { spec, network, system, horizon, starts, vertices: [...known.values()], thrownAt, maxStates };
}
