import { withRoom } from "../../model/base/arrays.ts";
import type { Host } from "../../usercode/host.ts";

const UNBOUNDED = 2 ** 30;

/** `edgesOf` gives a state's number of edges, and leaves them in the two arrays. */
export interface Edges {
  readonly host: Host;
  readonly targets: Int32Array;
  readonly messages: Int32Array;
  edgesOf(state: number): number;
}

export interface Components {
  /** For each state that lies on a cycle, a positive number that names its component; otherwise 0. */
  readonly cycleOf: Int32Array;
  readonly hasCycle: boolean;
  /** The most that any run sends: Infinity if a cycle sends. */
  readonly mostSent: number;
  /** For each state, the most that a run sends from there on. */
  readonly ahead: Int32Array;
}

interface Frame {
  readonly state: number;
  readonly firstEdge: number;
  /** Edges are taken from the top of the stack, down to `firstEdge`. */
  edge: number;
  low: number;
}

/** Tarjan's strongly connected components over the states below `limit`, whose edges are made again. */
export function findComponents(graph: Edges, limit: number): Components {
  graph.host.checkMemory(limit * 16);
  /** Order of discovery while a state is on the stack; -1 once its component is closed. */
  const order = new Int32Array(limit);
  const cycleOf = new Int32Array(limit);
  const ahead = new Int32Array(limit);
  const stack: number[] = [];
  const frames: Frame[] = [];
  let edges: Int32Array = new Int32Array(64);
  let visited = 0;
  let hasCycle = false;
  let mostSent = 0;

  function enter(state: number, firstEdge: number): void {
    const count = graph.edgesOf(state);
    edges = withRoom(edges, firstEdge + 2 * count);
    for (let i = 0; i < count; i++) {
      edges[firstEdge + 2 * i] = graph.targets[i];
      edges[firstEdge + 2 * i + 1] = graph.messages[i];
    }
    order[state] = ++visited;
    stack.push(state);
    frames.push({ state, firstEdge, edge: firstEdge + 2 * count, low: visited });
  }

  function close(root: number): void {
    const members = stack.splice(stack.lastIndexOf(root));
    const most = members.reduce((sent, state) => Math.max(sent, ahead[state]), 0);
    for (const state of members) {
      order[state] = -1;
      ahead[state] = most;
      if (cycleOf[state] !== 0) cycleOf[state] = root + 1;
    }
    mostSent = Math.max(mostSent, most);
  }

  for (let root = 0; root < limit; root++) {
    if (order[root] === 0) enter(root, 0);
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      const { state } = frame;
      if (frame.edge === frame.firstEdge) {
        frames.pop();
        if (frame.low === order[state]) close(state);
        else order[state] = frame.low;
        continue;
      }
      const target = edges[frame.edge - 2];
      const messages = edges[frame.edge - 1];
      if (target < limit && order[target] === 0) {
        enter(target, frame.edge);
        continue;
      }
      frame.edge -= 2;
      if (target < limit && order[target] > 0) {
        frame.low = Math.min(frame.low, order[target]);
        cycleOf[state] = 1;
        hasCycle = true;
        if (messages > 0) ahead[state] = UNBOUNDED;
      } else {
        const total = messages + (target < limit ? ahead[target] : 0);
        ahead[state] = Math.max(ahead[state], Math.min(total, UNBOUNDED));
      }
    }
  }
  return { cycleOf, hasCycle, ahead, mostSent: mostSent === UNBOUNDED ? Infinity : mostSent };
}
