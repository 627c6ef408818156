import { sameNumbers } from "../../model/base/arrays.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { InstanceModel } from "../properties/compiled-spec.ts";
import type { Observer } from "../properties/evaluator.ts";
import type { Obligation } from "../properties/obligation.ts";
import { failureOn, type RunFinding } from "../properties/search-result.ts";
import { type Move, movesFrom, type Played } from "../systems/moves.ts";
import { STUTTER, type System } from "../systems/system.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { ROOT } from "./graph-algorithms.ts";
import type { StateGraph } from "./state-graph.ts";

/**
 * The states on a shortest run to `index`. No parents are stored: looking for one in the layer above costs at
 * most one more search, and only a failure pays it.
 */
export function pathTo(search: BreadthFirst, index: number): number[] {
  if (index === ROOT) return [];
  const path = [index];
  for (let depth = search.depthOf(index) - 1; depth >= 0; depth--) {
    let parent = search.layers[depth];
    while (!search.graph.hasEdge(parent, path[path.length - 1])) parent++;
    path.push(parent);
  }
  return path.reverse();
}

export function movesAlong(graph: StateGraph, path: readonly number[]): Move[] {
  return movesThrough(
    graph.system,
    path.map((index) => graph.load(index).slice()),
  );
}

/** The moves that pass through these states. Of two between the same states, it takes the one that sends more. */
export function movesThrough(system: System, states: readonly Int32Array[]): Move[] {
  return states.map((to, at) => {
    let best: Played | undefined;
    for (const played of movesFrom(system, states[at - 1])) {
      const { failure, state, messages, hints } = played.effect;
      // A stutter has the same ends as a loop of one step, but closes no cycle.
      if (hints === STUTTER) continue;
      if (!failure && sameNumbers(state, to) && messages > (best?.effect.messages ?? -1)) best = played;
    }
    return (best as Played).move;
  });
}

/** Gives each failure that a search has seen at a state or step a shortest run that leads there. */
export class ShortestRuns {
  constructor(
    private readonly evaluator: Observer,
    private readonly search: BreadthFirst,
    private readonly model: InstanceModel,
  ) {}

  findings(isWanted: (thrown: Thrown) => boolean): RunFinding[] {
    const { exceptionAt } = this.search;
    const findings = this.search.findings.map((finding) =>
      finding.kind === "failed" ? this.failureOf(finding.obligation as Obligation, finding.index) : finding,
    );
    if (exceptionAt === undefined) return findings;
    const throws = ({ effect }: Played) => effect.failure !== undefined && isWanted(effect.failure.thrown);
    return [...findings, this.failureAt(exceptionAt, undefined, throws)];
  }

  private failureOf(obligation: Obligation, index: number): RunFinding {
    const { check, reads } = obligation;
    const onStep = check.kind === "predicate" && check.when === "step";
    const failure = this.failureAt(
      index,
      obligation,
      onStep ? (played) => this.breaks(obligation, index, played) : undefined,
    );
    // Judging the last step again resets this, and it decides whether a timed search follows.
    obligation.reads |= reads;
    return failure;
  }

  /** By a shortest run to a state, and then the first move out of it that passes `isLast`. */
  private failureAt(
    index: number,
    obligation: Obligation | undefined,
    isLast?: (played: Played) => boolean,
  ): RunFinding {
    const { graph } = this.search;
    const { system } = this.model;
    const moves = movesAlong(graph, pathTo(this.search, index));
    if (isLast !== undefined) {
      for (const played of movesFrom(system, index === ROOT ? undefined : graph.load(index).slice())) {
        if (isLast(played)) return failureOn(system.network, obligation, [...moves, played.move], true);
      }
    }
    return failureOn(system.network, obligation, moves, true);
  }

  private breaks(obligation: Obligation, index: number, { effect }: Played): boolean {
    if (effect.failure) return false;
    const { evaluator, search } = this;
    const before = search.graph.load(index);
    evaluator.open(this.model.base, [obligation], [], false);
    evaluator.state(before, search.depthOf(index));
    for (const { node, step } of effect.steps) evaluator.took(node, step);
    evaluator.step(before, effect.state);
    return evaluator.findings.length > 0;
  }
}
