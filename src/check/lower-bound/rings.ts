import { range, times } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import { bitReversal } from "../../model/network/bit-reversal.ts";
import { MAX_NODES } from "../../model/network/notation.ts";
import { ranksOf } from "../../model/network/reshape.ts";
import { showKind } from "../../model/value/show.ts";

export function isPowerOfTwo(n: number): boolean {
  return (n & (n - 1)) === 0;
}

/** The uids 0..n-1, each its own index read backwards in binary. */
export function bitReversalRing(n: number): number[] {
  checkSize(n);
  if (!isPowerOfTwo(n)) throw new UserError(`a bit-reversal ring's size is a power of two, and ${n} is not`);
  return bitReversal(n);
}

/** The uids 0..n-1 in a c-symmetric order: bit reversal for a power of two, and Fibonacci blocks otherwise. */
export function symmetricRing(n: number): number[] {
  checkSize(n);
  return isPowerOfTwo(n) ? bitReversal(n) : fibonacciBlocks(n);
}

/**
 * About √n rising blocks of two lengths. Stepping by a Fibonacci number spreads the lengths, and the order among the
 * blocks, as evenly as the golden ratio does, so each pattern of blocks comes back often.
 */
function fibonacciBlocks(n: number): number[] {
  let [a, b] = [1, 1];
  while (b * (a + b) < n) [a, b] = [b, a + b];
  // a and b are coprime and ab < n, so n = ax + by has a solution from 1.
  const [{ x, y }] = range(n)
    .map((x) => ({ x, y: (n - a * x) / b }))
    .filter(({ x, y }) => x >= 1 && y >= 1 && Number.isInteger(y))
    .sort((one, other) => Math.abs(one.x - one.y) - Math.abs(other.x - other.y));
  const blocks = a + b;
  const keys = times(blocks, (block) => (block * b) % blocks);
  return ranksOf(keys.flatMap((key) => times(key < a ? x : y, (offset) => offset * blocks + key)));
}

function checkSize(n: number): void {
  if (!Number.isInteger(n) || n < 1 || n > MAX_NODES)
    throw new UserError(`a ring has from 1 to ${grouped(MAX_NODES)} nodes, not ${showKind(n)}`);
}
