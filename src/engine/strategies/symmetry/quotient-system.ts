import type { Thrown } from "../../../usercode/program.ts";
import { BoundedSystem } from "../../properties/bounded-system.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import type { LocalStep } from "../../systems/local-state.ts";
import type { Pick, Sink } from "../../systems/system.ts";
import { STUTTER } from "../../systems/system.ts";
import { SystemDecorator } from "../../systems/system-decorator.ts";
import { Asymmetry } from "./mirror.ts";
import { OrbitViews } from "./orbit-views.ts";
import type { Orbits } from "./orbits.ts";

/** A system in which each successor is replaced by the representative of its orbit. It stands between the system and a sink. */
export class QuotientSystem extends SystemDecorator implements Sink {
  /** An event of one representative is another event of the next, so fairness cannot be judged here. */
  override readonly fairnessOf = undefined;
  private readonly boundedViews: OrbitViews;
  // The transition in progress.
  private sink!: Sink;
  private before!: Int32Array;
  private isExpanding = false;
  private isUnchanged = false;
  private readonly after: Int32Array;
  private readonly representative: Int32Array;

  constructor(
    base: BaseSystem,
    private readonly orbits: Orbits,
  ) {
    super(base);
    this.boundedViews = new OrbitViews(base, orbits);
    [this.after, this.representative] = [new Int32Array(base.slots), new Int32Array(base.slots)];
  }

  override expand(state: Int32Array, sink: Sink, sleepSet: number): number {
    if (this.isOutside(state)) return 0;
    this.orbits.verifyRefusals(state);
    this.before = state;
    this.sink = sink;
    this.isExpanding = true;
    return this.inner.expand(state, this, sleepSet);
  }

  override events(state: Int32Array): number[] {
    if (this.isOutside(state)) return [];
    this.orbits.verifyRefusals(state);
    return this.inner.events(state);
  }

  /** Throws an `Asymmetry` if `within` tells the state from one of its images. */
  override isOutside(state: Int32Array): boolean {
    const { inner: base, orbits } = this;
    if (!(base instanceof BoundedSystem)) return false;
    const answer = base.isOutside(state);
    this.boundedViews.show(
      state,
      () => base.reads,
      (image, element) => {
        if (base.isOutside(image) !== answer) throw new Asymmetry(orbits.group.elements[element]);
      },
    );
    return answer;
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    this.before = state;
    this.sink = sink;
    this.isExpanding = false;
    this.inner.fire(state, event, pick, this);
  }

  begin(): void {
    this.after.set(this.before);
    this.isUnchanged = this.isExpanding;
    this.sink.begin();
  }

  set(slot: number, value: number): void {
    this.after[slot] = value;
    this.isUnchanged = false;
  }

  took(node: number, step: LocalStep): void {
    this.orbits.verify(node, step);
    this.sink.took(node, step);
  }

  end(messages: number, hints = 0): void {
    const { representative, before, sink } = this;
    // Most receipts on an unreliable network change nothing, and a state that is expanded is a representative already.
    if (hints === STUTTER || this.isUnchanged) {
      sink.end(messages, hints);
      return;
    }
    this.orbits.canonicalize(this.after, representative);
    for (let slot = 0; slot < representative.length; slot++)
      if (representative[slot] !== before[slot]) sink.set(slot, representative[slot]);
    sink.end(messages, hints > 0 ? this.orbits.movedHints(hints) : hints);
  }

  threw(node: number, thrown: Thrown, step?: LocalStep): void {
    if (step) this.orbits.verify(node, step);
    this.sink.threw(node, thrown, step);
  }
}
