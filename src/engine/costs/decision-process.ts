import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import { type AddEdge, findComponents } from "../search/graph-algorithms.ts";

/** Where every run begins. */
export const ROOT = 0;

/** A vertex with no edges, at which runs stop. */
export const END = 1;

/** A `Map` holds little more. */
const MAX_VERTICES = 16_000_000;

/** A Markov decision process. At each vertex either chance or the scheduler takes one of the edges. */
export interface DecisionProcess {
  readonly host: Host;
  // By vertex.
  readonly isChance: boolean[];
  /** Whether the scheduler may end the run here instead. */
  readonly mayStop: boolean[];
  /** Its edges are numbered from `first` to just before `end`. */
  readonly first: number[];
  readonly end: number[];
  // By edge.
  readonly targets: number[];
  /** 1 for the scheduler's. */
  readonly probabilities: number[];
}

/** With `ROOT`, which has no edges yet, and `END`. */
export function newProcess(host: Host): DecisionProcess {
  return {
    host,
    isChance: [false, false],
    mayStop: [false, true],
    first: [0, 0],
    end: [0, 0],
    targets: [],
    probabilities: [],
  };
}

export function addVertex({ host, isChance, mayStop, first, end }: DecisionProcess, chance: boolean): number {
  const vertex = first.length;
  if (vertex === MAX_VERTICES)
    throw new LimitReached(`more than ${grouped(MAX_VERTICES)} states and choices`);
  // Solving takes about this much more for each.
  if (vertex % 4096 === 0) host.checkMemory(vertex * 100);
  isChance.push(chance);
  mayStop.push(false);
  first.push(0);
  end.push(0);
  return vertex;
}

/** The edges of one vertex must be added one after another. */
export function addEdge(process: DecisionProcess, from: number, to: number, probability: number): void {
  const { first, end, targets, probabilities } = process;
  if (first[from] === end[from]) first[from] = targets.length;
  end[from] = targets.push(to);
  probabilities.push(probability);
}

export function someEdge({ first, end }: DecisionProcess, vertex: number, test: (edge: number) => boolean) {
  for (let edge = first[vertex]; edge < end[vertex]; edge++) if (test(edge)) return true;
  return false;
}

/** In place of a component's number. */
export const NONE = -1;

type EdgeTest = (edge: number, from: number) => boolean;

/** Visits the strongly connected components over some of the edges, each after all that it leads to. */
export function eachComponent(
  { first, end, targets, host }: DecisionProcess,
  follows: EdgeTest,
  visit: (members: number[]) => void,
): void {
  host.checkInterrupt();
  const edges = (vertex: number, add: AddEdge) => {
    for (let edge = end[vertex] - 1; edge >= first[vertex]; edge--)
      if (follows(edge, vertex)) add(targets[edge], 0);
  };
  findComponents({ host, size: first.length, edges }, visit);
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
