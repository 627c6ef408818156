import type { Obligation } from "../../properties/obligation.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";

/** One node's states and steps, which include all those of every run. They may repeat. */
export interface LocalSet {
  readonly states: readonly LocalState[];
  readonly steps: readonly LocalStep[];
  /** What `LocalProofs` has found that is so in any network. */
  readonly answers: Map<Obligation, boolean>;
}

/** By node. */
export type LocalSets = readonly LocalSet[];
