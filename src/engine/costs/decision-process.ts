import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";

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
