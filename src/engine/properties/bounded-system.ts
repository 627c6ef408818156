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
import { callPredicate } from "./predicate-calls.ts";
import { SeenVectors } from "./seen-vectors.ts";
import { NO_ROUND, Read, TrackedView } from "./tracked-view.ts";

/** A system whose runs stop, without ending, at the first state outside the spec's `within`. */
export class BoundedSystem extends SystemDecorator {
  private readonly tracked = new TrackedView();
  /** All that the predicate has read so far. States that agree on all of that share one answer. */
  reads = 0;
  private seen = new SeenVectors();
  private answers: Int32Array = new Int32Array(0);
  private readonly key: number[] = [];

  constructor(
    inner: BaseSystem,
    private readonly within: Predicate,
  ) {
    super(inner);
    this.tracked.system = inner;
  }

  override isOutside(state: Int32Array): boolean {
    const { nodes, key, reads } = this;
    if (nodes === undefined || reads & Read.channels) return this.computeIsOutside(state);
    for (let node = 0; node < this.network.n; node++)
      key[node] = reads & Read.states ? state[node] : nodes.local(state, node).output;
    if (!this.seen.add(key)) return this.answers[this.seen.last] === 1;
    const answer = this.computeIsOutside(state);
    this.answers = withRoom(this.answers, this.seen.last + 1);
    this.answers[this.seen.last] = Number(answer);
    if (this.reads !== reads) this.seen = new SeenVectors();
    return answer;
  }

  /** A sleep set relies on a run that may pass through a state outside, so none is used. */
  override expand(state: Int32Array, sink: Sink): number {
    return this.isOutside(state) ? 0 : this.inner.expand(state, sink, 0);
  }

  override events(state: Int32Array): number[] {
    return this.isOutside(state) ? [] : super.events(state);
  }

  override mayEnd(state: Int32Array): boolean {
    return super.mayEnd(state) && !this.isOutside(state);
  }

  override encode(state: Int32Array, step: ReplayStep): Move | undefined {
    return step.action.kind !== "start" && this.isOutside(state) ? undefined : super.encode(state, step);
  }

  private computeIsOutside(state: Int32Array): boolean {
    const { tracked, within } = this;
    const answer = callSpecFunction("within", within, () =>
      callPredicate(within, tracked.onNetwork(state, NO_ROUND)),
    );
    this.reads |= tracked.reads;
    if (typeof answer === "boolean") return !answer;
    throw new UserError(`within returns ${showKind(answer)}, not true or false`, {
      userFunction: within,
      stack: "",
    });
  }
}
