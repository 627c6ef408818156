import { withRoom } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import type { Predicate } from "../../model/check.ts";
import { showKind } from "../../model/value/show.ts";
import { callSpecFunction } from "../../usercode/failures.ts";
import type { ReplayStep } from "../systems/action.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { Move } from "../systems/moves.ts";
import type { Sink } from "../systems/system.ts";
import { SystemDecorator } from "../systems/system-decorator.ts";
import { LearnedAnswers } from "./learned-answers.ts";
import { callPredicate } from "./predicate-calls.ts";
import { SeenVectors } from "./seen-vectors.ts";
import { NO_ROUND, Read, TrackedView } from "./tracked-view.ts";

/** A system whose runs stop at the first state in which the spec's `within` is false, or its `until` is true. */
export class BoundedSystem extends SystemDecorator {
  private readonly tracked = new TrackedView();
  /** All that the predicate has read so far. States that agree on all of that share one answer. */
  reads = 0;
  private seen = new SeenVectors();
  private answers: Int32Array = new Int32Array(0);
  private readonly key: number[] = [];
  private readonly learned: LearnedAnswers | undefined;
  readonly expandPacked: BaseSystem["expandPacked"];

  constructor(
    inner: BaseSystem,
    private readonly predicate: Predicate,
    private readonly name: "within" | "until" = "within",
  ) {
    super(inner);
    this.tracked.system = inner;
    this.learned = LearnedAnswers.of(predicate, inner);
    const { expandPacked } = inner;
    this.expandPacked =
      expandPacked && ((sink, _, waiting) => (this.stopsAt(sink.state) ? 0 : expandPacked(sink, 0, waiting)));
  }

  /** A run that `within` stops is cut, and one that `until` stops has ended. */
  override isOutside(state: Int32Array): boolean {
    return this.name === "within" ? this.stopsAt(state) : super.isOutside(state) && !this.stopsAt(state);
  }

  stopsAt(state: Int32Array): boolean {
    return this.answerIn(state) === (this.name === "until");
  }

  private answerIn(state: Int32Array): boolean {
    const { nodes, key, reads } = this;
    if (nodes === undefined || reads & Read.channels)
      return this.learned?.answers.find(state) ?? this.ask(state);
    for (let node = 0; node < this.network.n; node++)
      key[node] = reads & Read.states ? state[node] : nodes.local(state, node).output;
    if (!this.seen.add(key)) return this.answers[this.seen.last] === 1;
    const answer = this.ask(state);
    this.answers = withRoom(this.answers, this.seen.last + 1);
    this.answers[this.seen.last] = Number(answer);
    if (this.reads !== reads) this.seen = new SeenVectors();
    return answer;
  }

  /** A sleep set relies on a run that may pass through a state outside, so none is used. */
  override expand(state: Int32Array, sink: Sink): number {
    return this.stopsAt(state) ? 0 : this.inner.expand(state, sink, 0);
  }

  override events(state: Int32Array): number[] {
    return this.stopsAt(state) ? [] : super.events(state);
  }

  override mayEnd(state: Int32Array): boolean {
    return this.stopsAt(state) ? this.name === "until" : super.mayEnd(state);
  }

  override encode(state: Int32Array, step: ReplayStep): Move | undefined {
    return step.action.kind !== "start" && this.stopsAt(state) ? undefined : super.encode(state, step);
  }

  private ask(state: Int32Array): boolean {
    const { tracked, predicate, name } = this;
    const answer = callSpecFunction(name, predicate, () =>
      callPredicate(predicate, tracked.onNetwork(state, NO_ROUND)),
    );
    this.reads |= tracked.reads;
    if (typeof answer === "boolean") {
      this.learned?.note(state, answer);
      return answer;
    }
    throw new UserError(`${name} returns ${showKind(answer)}, not true or false`, {
      userFunction: predicate,
      stack: "",
    });
  }
}
