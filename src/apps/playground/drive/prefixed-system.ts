import { fireEvery, type Move, play } from "../../../engine/systems/moves.ts";
import { endsIn, type Pick, type Sink, START, type System } from "../../../engine/systems/system.ts";
import type { Topology } from "../../../model/network/network.ts";

/**
 * The runs of a system that begin with given moves. One more slot counts those that have been made. Unlike a search
 * that starts in the middle, it keeps rounds, message counts and histories right.
 */
export class PrefixedSystem implements System {
  readonly network: Topology;
  readonly slots: number;
  readonly fairnessOf: System["fairnessOf"];
  readonly isOptional: System["isOptional"];

  constructor(
    private readonly inner: System,
    private readonly prefix: readonly Move[],
  ) {
    this.network = inner.network;
    this.slots = inner.slots + 1;
    this.fairnessOf = inner.fairnessOf?.bind(inner);
    const isOptional = inner.isOptional?.bind(inner);
    this.isOptional = isOptional && ((state, event) => !this.forcedIn(state) && isOptional(state, event));
  }

  bound(slot: number): number {
    return slot < this.inner.slots ? this.inner.bound(slot) : this.prefix.length + 1;
  }

  expand(state: Int32Array, sink: Sink): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  events(state: Int32Array): number[] {
    const forced = this.forcedIn(state);
    return forced ? [forced.event] : this.inner.events(state);
  }

  mayEnd(state: Int32Array): boolean {
    return !this.forcedIn(state) && endsIn(this.inner, state);
  }

  isOutside(state: Int32Array): boolean {
    return this.inner.isOutside?.(state) ?? false;
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const made = event === START ? 0 : state[this.inner.slots];
    const forced = this.prefix.at(made);
    if (forced === undefined) {
      this.inner.fire(state, event, pick, sink);
      return;
    }
    const { effect } = play(this.inner, state.slice(), event, (key) => forced.picks?.get(key) ?? 0);
    if (effect.failure) {
      sink.threw(effect.failure.node, effect.failure.thrown, effect.failure.step);
      return;
    }
    sink.begin();
    for (const slot of effect.slots) sink.set(slot, effect.state[slot]);
    sink.set(this.inner.slots, made + 1);
    for (const { node, step } of effect.steps) sink.took(node, step);
    sink.end(effect.messages, 0);
  }

  private forcedIn(state: Int32Array): Move | undefined {
    return this.prefix.at(state[this.inner.slots]);
  }
}
