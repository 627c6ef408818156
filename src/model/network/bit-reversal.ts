import { times } from "../base/arrays.ts";
import { ranksOf } from "./reshape.ts";

/** Each place's rank when its number is read backwards in binary. For a power of two, that is the number itself. */
export function bitReversal(n: number): number[] {
  const backwards = (place: number) =>
    Number.parseInt([...place.toString(2).padStart(24, "0")].reverse().join(""), 2);
  return ranksOf(times(n, backwards));
}
