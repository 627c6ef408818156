import type { BaseSystem } from "../../../engine/systems/automaton-system.ts";
import { type Move, play } from "../../../engine/systems/moves.ts";
import { type Pick, type Sink, START } from "../../../engine/systems/system.ts";
import { SystemDecorator } from "../../../engine/systems/system-decorator.ts";

/**
 * The runs of a system that begin with given moves. One more slot counts those that have been made. Unlike a search
 * that starts in the middle, it keeps rounds, message counts and histories right.
 */
export class PrefixedSystem extends SystemDecorator {
  override readonly isOptional: BaseSystem["isOptional"];

  constructor(
    inner: BaseSystem,
    private readonly prefix: readonly Move[],
  ) {
    super(inner, 1);
    const isOptional = inner.isOptional?.bind(inner);
    this.isOptional = isOptional && ((state, event) => !this.forcedIn(state) && isOptional(state, event));
  }

  override bound(slot: number): number {
    return slot < this.inner.slots ? super.bound(slot) : this.prefix.length + 1;
  }

  override events(state: Int32Array): number[] {
    const forced = this.forcedIn(state);
    return forced ? [forced.event] : super.events(state);
  }

  override mayEnd(state: Int32Array): boolean {
    return !this.forcedIn(state) && super.mayEnd(state);
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const made = event === START ? 0 : state[this.inner.slots];
    const forced = this.prefix.at(made);
    if (forced === undefined) {
      super.fire(state, event, pick, sink);
      return;
    }
    const { effect } = play(this.inner, state.slice(), event, (key) => forced.picks?.get(key) ?? 0);
    effect.set(this.inner.slots, made + 1);
    // A forced move must happen, even if it is a fault or changes nothing.
    effect.hints = 0;
    effect.passTo(sink);
  }

  private forcedIn(state: Int32Array): Move | undefined {
    return this.prefix.at(state[this.inner.slots]);
  }
}
