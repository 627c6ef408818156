import { eachComponent } from "./components.ts";
import type { DecisionProcess } from "./decision-process.ts";
import { type Equation, solveChain } from "./elimination.ts";

/** A policy gives each vertex an edge, or one of these. */
export const STOP = -1;
export const BY_CHANCE = -2;
/** For a vertex whose cost is infinite. */
export const LOST = -3;

/** A smaller gain is taken for an error of rounding. */
const NOISE = 1e-12;

/**
 * Improves a policy until it is the best, and gives each vertex's expected cost under it. The first policy must end a
 * run with probability 1. Only strict gains are taken, so the later ones do too.
 */
export function optimize(
  process: DecisionProcess,
  costs: readonly number[],
  policy: Int32Array,
  goal: "least" | "greatest",
): Float64Array {
  const { isChance, first, end, targets, probabilities } = process;
  const values = new Float64Array(policy.length);
  const through = (edge: number) => probabilities[edge] * (costs[edge] + values[targets[edge]]);
  const follows = (edge: number, from: number) => policy[from] === BY_CHANCE || policy[from] === edge;
  const gains = (value: number, over: number) =>
    goal === "least" ? value < over * (1 - NOISE) : value > over * (1 + NOISE);

  function mean(vertex: number): number {
    let sum = 0;
    for (let edge = first[vertex]; edge < end[vertex]; edge++) sum += through(edge);
    return sum;
  }

  function evaluate(members: readonly number[]): void {
    const [only] = members;
    if (members.length === 1 && policy[only] !== BY_CHANCE) {
      values[only] = policy[only] === STOP ? 0 : policy[only] === LOST ? Infinity : through(policy[only]);
      return;
    }
    const places = new Map(members.map((vertex, place) => [vertex, place]));
    const equations = members.map((vertex) => {
      const equation: Equation = { constant: 0, leaves: 0, terms: new Map() };
      for (let edge = first[vertex]; edge < end[vertex]; edge++) {
        if (!follows(edge, vertex)) continue;
        const place = places.get(targets[edge]);
        equation.constant += place === undefined ? through(edge) : probabilities[edge] * costs[edge];
        if (place === undefined) equation.leaves += probabilities[edge];
        else equation.terms.set(place, (equation.terms.get(place) ?? 0) + probabilities[edge]);
      }
      return equation;
    });
    for (const [place, value] of solveChain(equations, process.host).entries())
      values[members[place]] = value;
  }

  /** Whether the policy changed. A gain is passed on at once, so one pass settles all that has no cycle. */
  function improve(vertex: number): boolean {
    const before = policy[vertex];
    if (isChance[vertex]) {
      const value = mean(vertex);
      if (gains(value, values[vertex])) [values[vertex], policy[vertex]] = [value, BY_CHANCE];
    } else {
      if (before >= 0 && gains(through(before), values[vertex])) values[vertex] = through(before);
      for (let edge = first[vertex]; edge < end[vertex]; edge++)
        if (gains(through(edge), values[vertex])) [values[vertex], policy[vertex]] = [through(edge), edge];
    }
    return policy[vertex] !== before;
  }

  const order: number[] = [];
  eachComponent(
    process,
    () => true,
    (members) => {
      for (const member of members) order.push(member);
    },
  );
  for (let changed = true; changed; ) {
    eachComponent(process, follows, evaluate);
    changed = false;
    for (const vertex of order) changed = improve(vertex) || changed;
  }
  return values;
}
