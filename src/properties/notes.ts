import { InternalError, type UserError } from "../base/errors.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import type { Topology } from "../network/network.ts";
import type { Move, Path } from "../semantics/moves.ts";
import type { Obligation } from "./obligation.ts";

export interface Failure {
  readonly kind: "failure";
  /** Absent where a handler threw. */
  readonly obligation: Obligation | undefined;
  readonly path: Path;
  /** No shorter run on this network fails in the same way. */
  readonly shortest: boolean;
}

export function failureOn(
  network: Topology,
  obligation: Obligation | undefined,
  moves: Move[],
  shortest: boolean,
  loopsTo?: number,
): Failure {
  return { kind: "failure", obligation, shortest, path: { network, moves, loopsTo } };
}

/** What a search has to say about an obligation. With no note, the obligation holds on that network. */
export type Note =
  | Failure
  | { readonly kind: "mistake"; readonly obligation: Obligation; readonly mistake: UserError }
  | { readonly kind: "reached"; readonly obligation: Obligation }
  | { readonly kind: "doubt"; readonly obligation: Obligation; readonly reason: string }
  /** A limit stopped this obligation alone. If it was `postponed`, it is worth a longer search later. */
  | {
      readonly kind: "shelved";
      readonly obligation: Obligation;
      readonly reason: string;
      readonly postponed: boolean;
    };

export type Method = "fixed histories" | "persistent sets" | "full search";

export function isViolation(note: Note): boolean {
  return note.kind === "failure" && !note.obligation?.property.expectedFalse;
}

/** Whether it tells of something that went wrong in a run. */
export function isEvidence({ kind }: Note): boolean {
  return kind === "failure" || kind === "mistake";
}

/** Two searches of one network must not disagree. `complete` are the notes of one that saw every state. */
export function expectAgreement(
  failed: readonly (Obligation | undefined)[],
  complete: readonly Note[],
  audit: () => void,
): void {
  const answered = complete
    .filter(({ kind }) => kind !== "doubt")
    .map(({ obligation }) => obligation?.property);
  const missed = failed.findIndex((obligation) => !answered.includes(obligation?.property));
  if (missed < 0) return;
  // Impure code would explain it, and is the user's to mend.
  audit();
  const name = failed[missed]?.property.name ?? NO_EXCEPTION;
  throw new InternalError(`one search found that "${name}" fails, and another that it holds`);
}

export interface Findings {
  readonly notes: readonly Note[];
  readonly states: number;
  readonly transitions: number;
  /** Whether every state was searched. */
  readonly complete: boolean;
  /** Whether a violation ended the search, so that an obligation with no note is undecided. */
  readonly halted: boolean;
  /** The limit that stopped the search. */
  readonly limit?: string;
  /** Whether the horizon cut a run. */
  readonly cut: boolean;
  /** The reduction that was used, and the obligations that were decided in another way. */
  readonly method?: Method;
  readonly methods?: ReadonlyMap<Obligation, Method>;
  /** The most that a run sends, if that was asked for. */
  readonly mostSent: number;
}
