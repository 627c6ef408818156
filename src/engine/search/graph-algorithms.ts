import { withRoom } from "../../model/base/arrays.ts";
import type { Host } from "../../usercode/host.ts";

/** The source of the edges to the start states. */
export const ROOT = -1;

const UNBOUNDED = 2 ** 30;

/** Takes one edge. What its number means is up to the algorithm: a weight, or a label. */
export type AddEdge = (target: number, number: number) => void;

/** A graph whose vertices are numbered from 0. It may have edges to vertices past `size`, which lead no further. */
export interface Graph {
  readonly host: Host;
  readonly size: number;
  edges(vertex: number, add: AddEdge): void;
}

export interface Components {
  /** For each vertex that lies on a cycle, a positive number that names its component; otherwise 0. */
  readonly cycleOf: Int32Array;
  readonly hasCycle: boolean;
  /** The weight of the heaviest path, which is infinite if a cycle has any weight. */
  readonly heaviest: number;
  /** For each vertex, the weight of the heaviest path from there. */
  readonly ahead: Int32Array;
}

interface Frame {
  readonly vertex: number;
  /** Its edges are taken from the top of the stack, down to `firstEdge`. */
  readonly firstEdge: number;
  edge: number;
  low: number;
}

/**
 * Tarjan's strongly connected components. Each is visited after all that it leads to. The heaviest paths are found on
 * the way, since a search keeps no edges, and asking for them a second time would cost as much as the search.
 */
export function findComponents(graph: Graph, visit?: (members: number[]) => void): Components {
  const { size } = graph;
  if (size > 10_000) graph.host.checkMemory(size * 16);
  /** The order of discovery while a vertex is on the stack, and -1 once its component is closed. */
  const order = new Int32Array(size);
  const cycleOf = new Int32Array(size);
  const ahead = new Int32Array(size);
  const stack: number[] = [];
  const frames: Frame[] = [];
  /** Pairs of a target and a weight, up to `top`. */
  let edges: Int32Array = new Int32Array(64);
  let top = 0;
  let visited = 0;
  let hasCycle = false;
  let heaviest = 0;

  const add: AddEdge = (target, weight) => {
    edges = withRoom(edges, top + 2);
    edges[top++] = target;
    edges[top++] = weight;
  };

  function enter(vertex: number, firstEdge: number): void {
    top = firstEdge;
    graph.edges(vertex, add);
    order[vertex] = ++visited;
    stack.push(vertex);
    frames.push({ vertex, firstEdge, edge: top, low: visited });
  }

  function close(root: number): void {
    const members = stack.splice(stack.lastIndexOf(root));
    const most = members.reduce((weight, vertex) => Math.max(weight, ahead[vertex]), 0);
    for (const vertex of members) {
      order[vertex] = -1;
      ahead[vertex] = most;
      if (cycleOf[vertex] !== 0) cycleOf[vertex] = root + 1;
    }
    heaviest = Math.max(heaviest, most);
    visit?.(members.reverse());
  }

  for (let root = 0; root < size; root++) {
    if (order[root] === 0) enter(root, 0);
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      const { vertex } = frame;
      if (frame.edge === frame.firstEdge) {
        frames.pop();
        if (frame.low === order[vertex]) close(vertex);
        else order[vertex] = frame.low;
        continue;
      }
      const target = edges[frame.edge - 2];
      const weight = edges[frame.edge - 1];
      if (target < size && order[target] === 0) {
        enter(target, frame.edge);
        continue;
      }
      frame.edge -= 2;
      if (target < size && order[target] > 0) {
        frame.low = Math.min(frame.low, order[target]);
        cycleOf[vertex] = 1;
        hasCycle = true;
        if (weight > 0) ahead[vertex] = UNBOUNDED;
      } else {
        const total = weight + (target < size ? ahead[target] : 0);
        ahead[vertex] = Math.max(ahead[vertex], Math.min(total, UNBOUNDED));
      }
    }
  }
  return { cycleOf, hasCycle, ahead, heaviest: heaviest === UNBOUNDED ? Infinity : heaviest };
}

/** For each vertex, a positive number if some path from it leaves the graph, and otherwise 0. */
export function canLeave({ host, size, edges }: Graph): Int32Array {
  const weighExits = (vertex: number, add: AddEdge) =>
    edges(vertex, (target) => add(target, Number(target >= size)));
  return findComponents({ host, size, edges: weighExits }).ahead;
}

/** A vertex on a path, with the label of the edge that led to it. */
export interface Visit {
  readonly vertex: number;
  readonly label: number;
}

/**
 * Searches breadth first from `ROOT` for a path of at most `maxLength` edges whose last edge `isGoal`. It follows every
 * edge that it is given, so `edges` must leave out those to a vertex that it has already come to.
 */
export function shortestPath(
  host: Host,
  edges: (vertex: number, add: AddEdge, label: number) => void,
  isGoal: (vertex: number, label: number) => boolean,
  maxLength = Infinity,
): Visit[] | undefined {
  /** Triples of a vertex, a label, and the place of the visit before. */
  let visits: Int32Array = Int32Array.of(ROOT, 0, 0);
  let [at, end, goal] = [0, 3, 0];
  const add: AddEdge = (vertex, label) => {
    if (end > 100_000 && end + 3 > visits.length) host.checkMemory(end * 8);
    visits = withRoom(visits, end + 3);
    if (goal === 0 && isGoal(vertex, label)) goal = end;
    visits[end++] = vertex;
    visits[end++] = label;
    visits[end++] = at;
  };
  for (let length = 0; length < maxLength && at < end && goal === 0; length++)
    for (const layerEnd = end; at < layerEnd && goal === 0; at += 3) edges(visits[at], add, visits[at + 1]);
  const path: Visit[] = [];
  for (let back = goal; back > 0; back = visits[back + 2])
    path.push({ vertex: visits[back], label: visits[back + 1] });
  return goal > 0 ? path.reverse() : undefined;
}
