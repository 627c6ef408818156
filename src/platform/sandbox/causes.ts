// Puts QuickJS's errors into words for a student.
import { grouped } from "../../model/base/words.ts";
import type { Call } from "../../usercode/program.ts";
import { OUT_OF_MEMORY, STACK_OVERFLOW } from "./quickjs.ts";

const LARGE_STATE = 100_000;

/** The cause, if these are QuickJS's own words for a limit. */
export function exhaustion(message: string): string | undefined {
  if (message === "InternalError: stack overflow") return STACK_OVERFLOW;
  if (/^InternalError: (out of memory|string too long)$/.test(message)) return OUT_OF_MEMORY;
  const isTooLarge =
    /^RangeError: (too many arguments|BigInt is too large|invalid (array buffer|string) length)/;
  return isTooLarge.test(message) ? `a value is too large (${message})` : undefined;
}

export function growthIn(call: Call): string {
  const size = "state" in call ? call.state.length : 0;
  return size > LARGE_STATE ? `. Its state has ${grouped(size)} characters: does it grow for ever?` : "";
}
