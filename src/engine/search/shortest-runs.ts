import type { Thrown } from "../../usercode/program.ts";
import type { InstanceModel } from "../properties/compiled-spec.ts";
import type { Observer } from "../properties/evaluator.ts";
import type { Obligation } from "../properties/obligation.ts";
import { failureOn, type RunFinding } from "../properties/search-result.ts";
import { movesFrom, type Played } from "../systems/moves.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { movesAlong, pathTo } from "./paths.ts";
import { ROOT } from "./state-graph.ts";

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
