import { InternalError } from "../../model/base/errors.ts";
import type { Topology } from "../../model/network/network.ts";
import { NO_EXCEPTION } from "../../model/spec.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { Move, Path } from "../systems/moves.ts";
import type { Finding, Obligation } from "./obligation.ts";
import { failure } from "./obligation.ts";

/** A run that ends in a failure. */
export interface FailingRun {
  readonly path: Path;
  /** No shorter run on this network fails in the same way. */
  readonly shortest: boolean;
  /** The exception, where a single run ends in one. */
  readonly thrown?: Thrown;
}

export type RunFinding = Finding<FailingRun> & {
  /** Where a check of end states is undecided: a run to a state from which no end can be reached. */
  readonly toTrap?: Path;
  /** Whether it comes from a random run, which is a real one whatever system was being searched. */
  readonly isSampled?: boolean;
};

export function failureOn(
  network: Topology,
  obligation: Obligation | undefined,
  moves: Move[],
  shortest: boolean,
  loopsTo?: number,
): RunFinding {
  return failure(obligation, { shortest, path: { network, moves, loopsTo } });
}

/** Whether it tells of something that went wrong in a run. */
export function isEvidence({ kind }: RunFinding): boolean {
  return kind === "failed" || kind === "errored";
}

/** Two searches of one network must not disagree. `complete` are the findings of one that saw every state. */
export function expectAgreement(
  failed: readonly (Obligation | undefined)[],
  complete: readonly RunFinding[],
  audit: () => void,
): void {
  const answered = complete
    .filter(({ kind }) => kind !== "unknown")
    .map(({ obligation }) => obligation?.property);
  const missed = failed.findIndex((obligation) => !answered.includes(obligation?.property));
  if (missed < 0) return;
  // Impure code would explain it, and is the user's to mend.
  audit();
  const name = failed[missed]?.property.name ?? NO_EXCEPTION;
  throw new InternalError(`one search found that "${name}" fails, and another that it holds`);
}

/** What a search of one network found. An obligation with no finding holds there, if the search is complete. */
export interface SearchResult {
  readonly findings: readonly RunFinding[];
  readonly states: number;
  readonly transitions: number;
  /** For each depth that was finished, how many states lie at lesser depths. */
  readonly layers?: readonly number[];
  /** Whether every state was searched. */
  readonly complete: boolean;
  /** Whether a violation ended the search, so that an obligation with no finding is undecided. */
  readonly halted: boolean;
  /** The limit that stopped the search. */
  readonly limit?: string;
  /** Whether the horizon cut a run. */
  readonly cut: boolean;
  /** Whether the spec's `within` cut a run. */
  readonly leftWithin?: boolean;
  /** The strategy that decided each obligation, or last tried to. It is absent where no reduction was tried. */
  readonly methods?: ReadonlyMap<Obligation, string>;
  /** The most messages that a run sends, if that was asked for. */
  readonly mostSent: number;
}
