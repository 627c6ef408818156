import { LimitReached } from "../../model/base/errors.ts";
import {
  addEdge,
  addVertex,
  type DecisionProcess,
  END,
  eachComponent,
  newProcess,
  ROOT,
  someEdge,
} from "./decision-process.ts";
import type { Extremes } from "./expected-messages.ts";
import { greatestCosts, leastCosts } from "./extremes.ts";
import type { Runs } from "./unfold.ts";

// A run's rounds are counted up to the last active one, so a silent round counts only if an active one follows.

/** Two figures that are this close are equal but for rounding. */
const PRECISION = 1e-11;
const MAX_SILENCE = 2 ** 24;

/** By vertex, the probability that an active round is still to come. */
type Prospects = Record<keyof Extremes, Float64Array>;

export function expectedRounds(runs: Runs): Extremes {
  const { process, rounds } = runs;
  const targets = process.targets.map((target, edge) => (rounds[edge] === "active" ? END : target));
  const costs = rounds.map((round) => Number(round === "active"));
  const prospects = {
    least: leastCosts({ ...process, targets }, costs),
    greatest: greatestCosts({ ...process, targets }, costs) as Float64Array,
  };
  return { least: extreme(runs, prospects, "least"), greatest: extreme(runs, prospects, "greatest") };
}

/**
 * Where the scheduler has a say in whether an active round follows, its best move depends on how long the silence has
 * lasted. That has no limit, so ever longer silences are remembered, until the bounds from below and above meet.
 */
function extreme(runs: Runs, prospects: Prospects, goal: keyof Extremes): number {
  for (let memory = 0; memory <= MAX_SILENCE; memory = Math.max(1, memory * 4)) {
    const { process, lower, upper } = withSilences(runs, prospects, goal, memory);
    const solve = (costs: readonly number[]) =>
      (goal === "least" ? leastCosts : greatestCosts)(process, costs)?.[ROOT] ?? Infinity;
    const atMost = solve(upper);
    // The upper bound is infinite only where active rounds never stop, or can be put off as long as one likes.
    if (atMost === Infinity || lower.every((cost, edge) => cost === upper[edge])) return atMost;
    if (solve(lower) >= atMost * (1 - PRECISION)) return atMost;
  }
  throw new LimitReached("silences last too long to count");
}

/**
 * Pairs each vertex with the number of silent rounds just before it, which the next active round pays for. Those
 * beyond `memory` are paid for at once, by the least and by the greatest probability that they will count.
 */
function withSilences(
  { process: plain, rounds }: Runs,
  prospects: Prospects,
  goal: keyof Extremes,
  memory: number,
): { process: DecisionProcess; lower: number[]; upper: number[] } {
  const { least, greatest } = prospects;
  const process = newProcess(plain.host);
  const [lower, upper]: number[][] = [[], []];
  const vertices = new Map<number, number>([[ROOT, ROOT]]);

  function vertexOf(original: number, silence: number): number {
    if (prospects[goal][original] === 0) return END;
    const key = original * (memory + 1) + silence;
    if (!vertices.has(key)) vertices.set(key, addVertex(process, plain.isChance[original]));
    return vertices.get(key) as number;
  }

  for (const [key, vertex] of vertices) {
    const [original, before] = [Math.floor(key / (memory + 1)), key % (memory + 1)];
    process.mayStop[vertex] = plain.mayStop[original];
    for (let edge = plain.first[original]; edge < plain.end[original]; edge++) {
      const target = plain.targets[edge];
      const elapsed = before + Number(rounds[edge] !== undefined);
      const isFixed = least[target] >= greatest[target] * (1 - PRECISION / 10);
      const isActive = rounds[edge] === "active";
      const kept = isActive || isFixed ? 0 : Math.min(elapsed, memory);
      const next = vertexOf(target, kept);
      const [low, high] = isActive ? [1, 1] : next === END ? [0, 0] : [least[target], greatest[target]];
      addEdge(process, vertex, next, plain.probabilities[edge]);
      lower.push((elapsed - kept) * low);
      upper.push((elapsed - kept) * high);
    }
  }
  return { process, lower, upper };
}

/** The latest active round of any run, which is infinite if one follows a cycle; and whether there is a cycle at all. */
export function mostRounds({ process, rounds }: Runs): { rounds: number; loops: boolean } {
  const { first, end, targets } = process;
  const ahead = new Float64Array(first.length);
  let loops = false;
  eachComponent(
    process,
    () => true,
    (members) => {
      let most = 0;
      for (const vertex of members) {
        for (let edge = first[vertex]; edge < end[vertex]; edge++) {
          const later = ahead[targets[edge]];
          const counts = rounds[edge] === "active" || (rounds[edge] === "silent" && later > 0);
          most = Math.max(most, later + Number(counts));
        }
      }
      const isCycle =
        members.length > 1 || someEdge(process, members[0], (edge) => targets[edge] === members[0]);
      loops ||= isCycle;
      for (const vertex of members) ahead[vertex] = isCycle && most > 0 ? Infinity : most;
    },
  );
  return { rounds: ahead[ROOT], loops };
}
