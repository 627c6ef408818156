import type { Verdict } from "../../model/verdict.ts";
import type { Symmetry } from "./order.ts";

export interface Finding {
  readonly verdict: Verdict;
  readonly message: string;
}

/** Two order-equivalent rings, on which the node at `index` differs in more than uids after `round` rounds. */
export interface Witness {
  readonly rings: readonly [readonly number[], readonly number[]];
  readonly index: number;
  readonly round: number;
}

/** Two rings that differ only opposite the node at `index`, which leads on the first. */
export interface Lookalikes {
  readonly rings: readonly [readonly number[], readonly number[]];
  readonly index: number;
  /** The first round after which its states differ, if they ever do. */
  readonly toldApart?: number;
  readonly elected: number;
}

export interface ActiveRound {
  readonly round: number;
  readonly messages: number;
  /** What a comparison-based algorithm must send in the active round with this number. */
  readonly forced: number;
}

export interface Analysis {
  readonly ring: Symmetry & {
    readonly uids: readonly number[];
    readonly twoWay: boolean;
    readonly construction: "bit reversal" | "Fibonacci blocks" | "given";
  };
  /** How uids were told from other numbers. */
  readonly uids: "declared" | "inferred";
  readonly claims: readonly (Finding & { readonly name: string })[];
  readonly activeRounds: readonly ActiveRound[];
  readonly messages: number;
  /** Over the active rounds that every comparison-based election has on this ring. */
  readonly forced: number;
  /** The round at which the horizon cut the run. */
  readonly horizon?: number;
  readonly witness?: Witness;
  readonly lookalikes?: Lookalikes;
}

export type LowerBoundResult = { readonly name: string; readonly verdict: Verdict } & (
  | Analysis
  | { readonly message: string }
);
