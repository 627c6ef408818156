import type { InstanceModel } from "../properties/compiled-spec.ts";
import type { Evaluator } from "../properties/evaluator.ts";
import { type Failure, failureOn, type Note } from "../properties/notes.ts";
import { isReachabilityGoal, type Obligation } from "../properties/obligation.ts";
import { movesFrom, type Played } from "../semantics/moves.ts";
import type { Thrown } from "../semantics/program.ts";
import type { BreadthFirst, Sighting } from "./breadth-first.ts";
import { movesAlong, pathTo } from "./paths.ts";
import { ROOT } from "./state-graph.ts";

/** Turns what a search has seen at single states and steps into notes, each failure with a shortest run. */
export class Sightings {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly search: BreadthFirst,
    private readonly model: InstanceModel,
  ) {}

  notes(isWanted: (thrown: Thrown) => boolean): Note[] {
    const { sightings, exceptionAt } = this.search;
    const notes = sightings.map((sighting) => this.noteOn(sighting));
    if (exceptionAt === undefined) return notes;
    const throws = ({ effect }: Played) => effect.failure !== undefined && isWanted(effect.failure.thrown);
    return [...notes, this.failureAt(exceptionAt, undefined, throws)];
  }

  private noteOn({ finding: { obligation, mistake }, index }: Sighting): Note {
    if (mistake) return { kind: "mistake", obligation, mistake };
    if (isReachabilityGoal(obligation)) return { kind: "reached", obligation };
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
  ): Failure {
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
