import type { Obligation, Violation } from "./obligation.ts";
import type { Outcome } from "./outcome.ts";

/** Follows runs for one obligation. What it must remember of a run is a value in one more slot of each state. */
export interface Monitor {
  readonly obligation: Obligation;
  readonly slot: number;
  /** Every value so far is below it. */
  readonly bound: number;
  /** The value after a move to `state`. There is no `previous` at the start. */
  advance(previous: number | undefined, state: Int32Array): number;
  violationIn(state: Int32Array): Outcome<Violation> | undefined;
  violationAfterEnd?(state: Int32Array, round: number): Outcome<Violation> | undefined;
}
