import type { Mistake, Origin } from "../base/errors.ts";

/** A memo that holds about this much is dropped. */
export const MAX_MEMO_BYTES = 300e6;

/** What the engine needs from the platform that it runs on. */
export interface Host {
  /** Throws `LimitReached` if allocating `bytes` more would pass the memory budget. */
  checkMemory(bytes: number): void;
  /** Told now and then how many states a long search has. */
  onStates?: (states: number) => void;
  /** "file:line:column" in the user's own source. */
  locate(origin: Origin): string | undefined;
  /** Every such place on a stack, innermost first, up to the engine. */
  trail(stack: string): string[];
  watchHandlers(handlers: readonly unknown[]): Watch;
  watchPredicates(predicates: readonly object[]): Watch;
}

/** Gives a `Mistake` once a variable that the watched functions use has changed. */
export type Watch = () => Mistake | undefined;
