import type { Topology } from "../../model/network/network.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { BaseSystem } from "./automaton-system.ts";
import type { Move } from "./moves.ts";
import type { Pick, Sink } from "./system.ts";
import { endsIn } from "./system.ts";

/** A system that is another in all that a subclass does not override. */
export abstract class SystemDecorator implements BaseSystem {
  readonly network: Topology;
  readonly slots: number;
  readonly lockstep: boolean;
  readonly nodes: BaseSystem["nodes"];
  readonly sources: BaseSystem["sources"];
  readonly history: BaseSystem["history"];
  readonly fairnessOf: BaseSystem["fairnessOf"];
  readonly isOptional: BaseSystem["isOptional"];
  readonly faultOfPick: BaseSystem["faultOfPick"];

  constructor(
    protected readonly inner: BaseSystem,
    extraSlots = 0,
  ) {
    this.network = inner.network;
    this.slots = inner.slots + extraSlots;
    this.lockstep = inner.lockstep;
    this.nodes = inner.nodes;
    this.sources = inner.sources;
    this.history = inner.history;
    this.fairnessOf = inner.fairnessOf?.bind(inner);
    this.isOptional = inner.isOptional?.bind(inner);
    this.faultOfPick = inner.faultOfPick?.bind(inner);
  }

  abstract expand(state: Int32Array, sink: Sink, redundant: number): number;

  bound(slot: number): number {
    return this.inner.bound(slot);
  }

  events(state: Int32Array): number[] {
    return this.inner.events(state);
  }

  mayEnd(state: Int32Array): boolean {
    return endsIn(this.inner, state);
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
