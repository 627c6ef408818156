import type { Judge } from "../properties/judge.ts";
import { type Failure, failureOn, type Note } from "../properties/notes.ts";
import { isSought, type Question } from "../properties/question.ts";
import type { Setting } from "../properties/subject.ts";
import { movesFrom, type Played } from "../semantics/moves.ts";
import type { Thrown } from "../semantics/program.ts";
import type { BreadthFirst, Sighting } from "./breadth-first.ts";
import { movesAlong, pathTo } from "./paths.ts";
import { ROOT } from "./state-graph.ts";

/** Turns what a search has seen at single states and steps into notes, each failure with a shortest run. */
export class Sightings {
  constructor(
    private readonly judge: Judge,
    private readonly search: BreadthFirst,
    private readonly setting: Setting,
  ) {}

  notes(isWanted: (thrown: Thrown) => boolean): Note[] {
    const { sightings, exceptionAt } = this.search;
    const notes = sightings.map((sighting) => this.noteOn(sighting));
    if (exceptionAt === undefined) return notes;
    const throws = ({ effect }: Played) => effect.failure !== undefined && isWanted(effect.failure.thrown);
    return [...notes, this.failureAt(exceptionAt, undefined, throws)];
  }

  private noteOn({ finding: { question, mistake }, index }: Sighting): Note {
    if (mistake) return { kind: "mistake", question, mistake };
    if (isSought(question)) return { kind: "reached", question };
    const { check, reads } = question;
    const onStep = check.kind === "predicate" && check.when === "step";
    const failure = this.failureAt(
      index,
      question,
      onStep ? (played) => this.breaks(question, index, played) : undefined,
    );
    // Judging the last step again resets this, and it decides whether a timed search follows.
    question.reads |= reads;
    return failure;
  }

  /** By a shortest run to a state, and then the first move out of it that passes `isLast`. */
  private failureAt(
    index: number,
    question: Question | undefined,
    isLast?: (played: Played) => boolean,
  ): Failure {
    const { graph } = this.search;
    const { system } = this.setting;
    const moves = movesAlong(graph, pathTo(this.search, index));
    if (isLast !== undefined) {
      for (const played of movesFrom(system, index === ROOT ? undefined : graph.load(index).slice())) {
        if (isLast(played)) return failureOn(system.network, question, [...moves, played.move], true);
      }
    }
    return failureOn(system.network, question, moves, true);
  }

  private breaks(question: Question, index: number, { effect }: Played): boolean {
    if (effect.failure) return false;
    const { judge, search } = this;
    const before = search.graph.load(index);
    judge.open(this.setting.base, [question], [], false);
    judge.state(before, search.depthOf(index));
    for (const { node, step } of effect.steps) judge.took(node, step);
    judge.step(before, effect.state);
    return judge.findings.length > 0;
  }
}
