import { UserError } from "../../model/base/errors.ts";
import type { Check } from "../../model/check.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { MoveResult } from "../systems/moves.ts";
import { type Pick, type Sink, START } from "../systems/system.ts";
import { SystemDecorator } from "../systems/system-decorator.ts";
import type { Obligation, Violation } from "./obligation.ts";
import { errored, type Outcome } from "./outcome.ts";

/**
 * Follows runs for one obligation. What it must remember of a run is interned, and its number is kept in one more slot
 * of each state. Once the run has broken the obligation, the number stands for that outcome instead, and stays.
 */
export abstract class Monitor<Kind extends Check = Check, Memory extends object = object> {
  private readonly values: (Memory | Outcome<Violation>)[] = [];
  private readonly ids = new Map<string, number>();

  constructor(
    readonly obligation: Obligation<Kind>,
    readonly slot: number,
  ) {}

  /** Every number so far is below this. */
  get bound(): number {
    return this.values.length;
  }

  /** The number after a move to `state`. There is no `previous` at the start. */
  advance(previous: number | undefined, state: Int32Array): number {
    const memory = previous === undefined ? undefined : this.values[previous];
    if (memory !== undefined && isOutcome(memory)) return previous as number;
    try {
      return this.follow(memory, state, previous);
    } catch (error) {
      // A rule that the property's own code breaks is an error in this property alone.
      if (error instanceof UserError) return this.settle(errored(error));
      throw error;
    }
  }

  violationIn(state: Int32Array): Outcome<Violation> | undefined {
    return this.outcomeOf(state[this.slot]);
  }

  violationAfterEnd?(state: Int32Array, round: number): Outcome<Violation> | undefined;

  /** Gives the number of what is remembered after a move to `state`, by way of `intern` or `settle`. */
  protected abstract follow(memory: Memory | undefined, state: Int32Array, previous?: number): number;

  protected outcomeOf(id: number): Outcome<Violation> | undefined {
    const value = this.values[id];
    return isOutcome(value) ? value : undefined;
  }

  protected intern(key: string, value: Memory | Outcome<Violation>): number {
    if (!this.ids.has(key)) this.ids.set(key, this.values.push(value) - 1);
    return this.ids.get(key) as number;
  }

  protected settle(outcome: Outcome<Violation>): number {
    return this.intern(JSON.stringify(outcome), outcome);
  }
}

function isOutcome(value: object): value is Outcome<Violation> {
  return "kind" in value;
}

/** A system with one more slot for each monitor. Its events and outcomes are the system's own. */
export class MonitoredSystem extends SystemDecorator {
  constructor(
    inner: BaseSystem,
    private readonly monitors: readonly Monitor[],
  ) {
    super(inner, monitors.length);
  }

  override bound(slot: number): number {
    return slot < this.inner.slots ? super.bound(slot) : this.monitors[slot - this.inner.slots].bound;
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const effect = new MoveResult(state.slice());
    this.inner.fire(state, event, pick, effect);
    for (const monitor of effect.failure ? [] : this.monitors) {
      const previous = event === START ? undefined : state[monitor.slot];
      effect.set(monitor.slot, monitor.advance(previous, effect.state));
    }
    effect.passTo(sink);
  }
}
