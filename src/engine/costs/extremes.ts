import type { DecisionProcess } from "./decision-process.ts";
import { eachComponent, endComponents, NONE, someEdge } from "./decision-process.ts";
import { type Equation, solveChain } from "./elimination.ts";

// The least and greatest expected sum of the costs of a run's edges, from each vertex. No cost is negative.

/** Nothing if there is any vertex from which a scheduler can go on paying for ever. */
export function greatestCosts(process: DecisionProcess, costs: readonly number[]): Float64Array | undefined {
  const componentOf = endComponents(process, () => true);
  const paysInside = (component: number, vertex: number) =>
    component !== NONE &&
    someEdge(process, vertex, (edge) => costs[edge] > 0 && componentOf[process.targets[edge]] === component);
  if (componentOf.some(paysInside)) return undefined;
  // Stopping early never adds to a cost, so it may as well be allowed everywhere.
  return optimize(process, costs, new Int32Array(componentOf.length).fill(STOP), "greatest");
}

/** A run that goes on for ever at no cost is as good as one that stops. `free` has the end components in which it may. */
export function leastCosts(
  process: DecisionProcess,
  costs: readonly number[],
  free = endComponents(process, (edge) => costs[edge] === 0),
): Float64Array {
  const goals = [...free.keys()].filter((vertex) => process.mayStop[vertex] || free[vertex] !== NONE);
  return optimize(process, costs, policyToReach(process, goals), "least");
}

/** It comes to a goal with probability 1, from every vertex where any policy does. */
function policyToReach(process: DecisionProcess, goals: readonly number[]): Int32Array {
  const { isChance, first, end, targets } = process;
  // The edges into each vertex, as linked lists.
  const lastIn = new Int32Array(first.length).fill(NONE);
  const earlierIn = new Int32Array(targets.length);
  const sources = new Int32Array(targets.length);
  for (let vertex = 0; vertex < first.length; vertex++) {
    for (let edge = first[vertex]; edge < end[vertex]; edge++) {
      sources[edge] = vertex;
      earlierIn[edge] = lastIn[targets[edge]];
      lastIn[targets[edge]] = edge;
    }
  }
  const isRisky = new Uint8Array(first.length);
  for (let before = first.length; ; ) {
    process.host.checkInterrupt();
    const policy = new Int32Array(first.length).fill(LOST);
    const reached = [...goals];
    for (const goal of goals) policy[goal] = STOP;
    for (const vertex of reached) {
      for (let edge = lastIn[vertex]; edge !== NONE; edge = earlierIn[edge]) {
        const from = sources[edge];
        if (policy[from] !== LOST || isRisky[from]) continue;
        policy[from] = isChance[from] ? BY_CHANCE : edge;
        reached.push(from);
      }
    }
    if (reached.length === before) return policy;
    before = reached.length;
    for (const vertex of reached)
      if (isChance[vertex] && someEdge(process, vertex, (edge) => policy[targets[edge]] === LOST))
        isRisky[vertex] = 1;
  }
}

/** A policy gives each vertex an edge, or one of these. */
const STOP = -1;
const BY_CHANCE = -2;
/** For a vertex whose cost is infinite. */
const LOST = -3;

/** A smaller gain is taken for an error of rounding. */
const NOISE = 1e-12;

/**
 * Improves a policy until it is the best, and gives each vertex's expected cost under it. The first policy must end a
 * run with probability 1. Only strict gains are taken, so the later ones do too.
 */
function optimize(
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
