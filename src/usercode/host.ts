import type { Origin } from "../model/base/errors.ts";
import { Closures } from "./closures.ts";
import { type Code, codeOf } from "./code.ts";
import type { Inspector } from "./parts.ts";

/** A memo that holds about this much is dropped. */
export const MAX_MEMO_BYTES = 300e6;

/** What the engine needs from the platform that it runs on. */
export interface Host extends CodeReader {
  /** Throws `LimitReached` once the user has asked to stop. It is cheap. */
  checkInterrupt(): void;
  /** Does the same, and also throws if allocating `bytes` more would pass the memory budget. */
  checkMemory(bytes: number): void;
  /** Told now and then how many states a long search has. */
  onStates?: (states: number) => void;
  /** Told when that count starts from zero, with how the search differs from a plain one. */
  onSearch?: (purpose: string | undefined) => void;
  /** Told the characters of a node's state when it is long, and longer than ever. */
  onGrowth?: (characters: number) => void;
  /** "file:line:column" in the user's own source. */
  locate(origin: Origin): string | undefined;
  /** Every such place on a stack, innermost first, up to the engine. */
  trail(stack: string): string[];
}

/** What is read from users' functions. */
export interface CodeReader {
  /** An object stands for its methods and constants, so handlers can be given whole. */
  codeOf(functions: readonly unknown[]): Code;
  readonly closures: Closures;
}

export function codeReader(inspector: Inspector): CodeReader {
  const closures = new Closures(inspector);
  const known = new Map<unknown, Code>();
  return {
    codeOf(functions) {
      if (functions.length !== 1) return codeOf(functions, closures);
      if (!known.has(functions[0])) known.set(functions[0], codeOf(functions, closures));
      return known.get(functions[0]) as Code;
    },
    closures,
  };
}
