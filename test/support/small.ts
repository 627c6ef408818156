import fc from "fast-check";
import { TooLarge } from "../naive/explore.ts";

/** Does the naive explorer's work, and has fast-check draw again where that is too large. */
export function small(work) {
  try {
    return work();
  } catch (error) {
    fc.pre(!(error instanceof TooLarge));
    throw error;
  }
}
