import { InternalError, type Mistake } from "../base/errors.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import type { Topology } from "../network/network.ts";
import type { Move, Trace } from "../semantics/moves.ts";
import type { Question } from "./question.ts";

export interface Failure {
  readonly kind: "failure";
  /** Absent where a handler threw. */
  readonly question: Question | undefined;
  readonly trace: Trace;
  /** No shorter run on this network fails in the same way. */
  readonly shortest: boolean;
}

export function failureOn(
  network: Topology,
  question: Question | undefined,
  moves: Move[],
  shortest: boolean,
  loopsTo?: number,
): Failure {
  return { kind: "failure", question, shortest, trace: { network, moves, loopsTo } };
}

/** What a search has to say about a question. With no note, the question holds on that network. */
export type Note =
  | Failure
  | { readonly kind: "mistake"; readonly question: Question; readonly mistake: Mistake }
  | { readonly kind: "reached"; readonly question: Question }
  | { readonly kind: "doubt"; readonly question: Question; readonly reason: string }
  /** A limit stopped this question alone. If it was `postponed`, it is worth a longer search later. */
  | {
      readonly kind: "shelved";
      readonly question: Question;
      readonly reason: string;
      readonly postponed: boolean;
    };

export type Method = "fixed histories" | "persistent sets" | "full search";

export function isViolation(note: Note): boolean {
  return note.kind === "failure" && !note.question?.property.expectedFalse;
}

/** Whether it tells of something that went wrong in a run. */
export function isEvidence({ kind }: Note): boolean {
  return kind === "failure" || kind === "mistake";
}

/** Two searches of one network must not disagree. `complete` are the notes of one that saw every state. */
export function expectAgreement(
  failed: readonly (Question | undefined)[],
  complete: readonly Note[],
  audit: () => void,
): void {
  const answered = complete.filter(({ kind }) => kind !== "doubt").map(({ question }) => question?.property);
  const missed = failed.findIndex((question) => !answered.includes(question?.property));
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
  /** Whether a violation ended the search, so that a question with no note is undecided. */
  readonly halted: boolean;
  /** The limit that stopped the search. */
  readonly limit?: string;
  /** Whether the horizon cut a run. */
  readonly cut: boolean;
  /** The reduction that was used, and the questions that were decided in another way. */
  readonly method?: Method;
  readonly methods?: ReadonlyMap<Question, Method>;
  /** The most that a run sends, if that was asked for. */
  readonly mostSent: number;
}
