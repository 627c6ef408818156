import type { Topology } from "../../../model/network/network.ts";
import type { Thrown } from "../../../usercode/program.ts";
import { BoundedSystem } from "../../properties/bounded-system.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import type { LocalStep } from "../../systems/local-state.ts";
import type { Pick, Sink, System } from "../../systems/system.ts";
import { endsIn, STUTTER } from "../../systems/system.ts";
import { Asymmetry } from "./mirror.ts";
import { OrbitViews } from "./orbit-views.ts";
import type { Orbits } from "./orbits.ts";

/** A system in which each successor is replaced by the representative of its orbit. It stands between the system and a sink. */
export class QuotientSystem implements System, Sink {
  readonly network: Topology;
  readonly slots: number;
  readonly isOptional: System["isOptional"];
  private readonly boundedViews: OrbitViews;
  // The transition in progress.
  private sink!: Sink;
  private before!: Int32Array;
  private readonly after: Int32Array;
  private readonly representative: Int32Array;

  constructor(
    private readonly base: BaseSystem,
    private readonly orbits: Orbits,
  ) {
    this.network = base.network;
    this.slots = base.slots;
    this.isOptional = base.isOptional?.bind(base);
    this.boundedViews = new OrbitViews(base, orbits);
    [this.after, this.representative] = [new Int32Array(base.slots), new Int32Array(base.slots)];
  }

  bound(slot: number): number {
    return this.base.bound(slot);
  }

  expand(state: Int32Array, sink: Sink, redundant: number): number {
    if (this.isOutside(state)) return 0;
    this.before = state;
    this.sink = sink;
    return this.base.expand(state, this, redundant);
  }

  events(state: Int32Array): number[] {
    return this.isOutside(state) ? [] : this.base.events(state);
  }

  mayEnd(state: Int32Array): boolean {
    return endsIn(this.base, state);
  }

  /** Throws an `Asymmetry` if `within` tells the state from one of its images. */
  isOutside(state: Int32Array): boolean {
    const { base, orbits } = this;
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

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    this.before = state;
    this.sink = sink;
    this.base.fire(state, event, pick, this);
  }

  begin(): void {
    this.after.set(this.before);
    this.sink.begin();
  }

  set(slot: number, value: number): void {
    this.after[slot] = value;
  }

  took(node: number, step: LocalStep): void {
    this.orbits.verify(node, step);
    this.sink.took(node, step);
  }

  end(messages: number, hints = 0): void {
    const { representative, before, sink } = this;
    if (hints === STUTTER) {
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
