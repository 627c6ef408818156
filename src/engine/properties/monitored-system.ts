import type { Topology } from "../../model/network/network.ts";
import { fireEvery, MoveResult } from "../systems/moves.ts";
import { endsIn, type Pick, type Sink, START, type System } from "../systems/system.ts";
import type { Monitor } from "./monitor.ts";

/** A system with one more slot for each monitor. Its events and outcomes are the system's own. */
export class MonitoredSystem implements System {
  readonly network: Topology;
  readonly slots: number;
  readonly isOptional: System["isOptional"];

  constructor(
    private readonly base: System,
    private readonly monitors: readonly Monitor[],
  ) {
    this.network = base.network;
    this.isOptional = base.isOptional?.bind(base);
    this.slots = base.slots + monitors.length;
  }

  bound(slot: number): number {
    return slot < this.base.slots ? this.base.bound(slot) : this.monitors[slot - this.base.slots].bound;
  }

  expand(state: Int32Array, sink: Sink): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  events(state: Int32Array): number[] {
    return this.base.events(state);
  }

  mayEnd(state: Int32Array): boolean {
    return endsIn(this.base, state);
  }

  isOutside(state: Int32Array): boolean {
    return this.base.isOutside?.(state) ?? false;
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const effect = new MoveResult(state.slice());
    this.base.fire(state, event, pick, effect);
    if (effect.failure) {
      sink.threw(effect.failure.node, effect.failure.thrown, effect.failure.step);
      return;
    }
    for (const monitor of this.monitors) {
      effect.set(
        monitor.slot,
        monitor.advance(event === START ? undefined : state[monitor.slot], effect.state),
      );
    }
    sink.begin();
    for (const slot of effect.slots) sink.set(slot, effect.state[slot]);
    for (const { node, step } of effect.steps) sink.took(node, step);
    sink.end(effect.messages, effect.hints);
  }
}
