import type { Topology } from "../../model/network/network.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { BaseSystem } from "./automaton-system.ts";
import { fireEvery, type Move } from "./moves.ts";
import { endsIn, type Pick, type Sink } from "./system.ts";

/** The one way to wrap a system. A subclass is the same as the inner system in all that it does not override. */
export abstract class SystemDecorator<Inner extends BaseSystem = BaseSystem> implements BaseSystem {
  readonly network: Topology;
  readonly slots: number;
  readonly lockstep: boolean;
  readonly nodes: BaseSystem["nodes"];
  readonly memory: BaseSystem["memory"];
  readonly sources: BaseSystem["sources"];
  readonly history: BaseSystem["history"];
  readonly onChannelsRead: BaseSystem["onChannelsRead"];
  readonly fairnessOf: BaseSystem["fairnessOf"];
  readonly isStrong: BaseSystem["isStrong"];
  readonly fairLoss: BaseSystem["fairLoss"];
  readonly isOptional: BaseSystem["isOptional"];
  readonly faultOfPick: BaseSystem["faultOfPick"];

  constructor(
    protected readonly inner: Inner,
    extraSlots = 0,
  ) {
    this.network = inner.network;
    this.slots = inner.slots + extraSlots;
    this.lockstep = inner.lockstep;
    this.nodes = inner.nodes;
    this.memory = inner.memory;
    this.sources = inner.sources;
    this.history = inner.history;
    this.onChannelsRead = inner.onChannelsRead;
    this.fairnessOf = inner.fairnessOf?.bind(inner);
    this.isStrong = inner.isStrong?.bind(inner);
    this.fairLoss = inner.fairLoss;
    this.isOptional = inner.isOptional?.bind(inner);
    this.faultOfPick = inner.faultOfPick?.bind(inner);
  }

  /** This goes by `events` and `fire`, so it is right whatever a subclass does with those. Override it for speed. */
  expand(state: Int32Array, sink: Sink, _sleepSet: number): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  bound(slot: number): number {
    return this.inner.bound(slot);
  }

  events(state: Int32Array): number[] {
    return this.inner.events(state);
  }

  mayEnd(state: Int32Array): boolean {
    return endsIn(this.inner, state);
  }

  isOutside(state: Int32Array): boolean {
    return this.inner.isOutside?.(state) ?? false;
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    this.inner.fire(state, event, pick, sink);
  }

  text(slot: number, id: number): string {
    return this.inner.text(slot, id);
  }

  value(slot: number, id: number): unknown {
    return this.inner.value(slot, id);
  }

  intern(slot: number, text: string, awake: boolean): number | Thrown {
    return this.inner.intern(slot, text, awake);
  }

  decode(state: Int32Array, move: Move): ReplayStep {
    return this.inner.decode(state, move);
  }

  encode(state: Int32Array, step: ReplayStep): Move | undefined {
    return this.inner.encode(state, step);
  }
}
