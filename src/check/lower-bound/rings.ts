import { range, times } from "../../model/base/arrays.ts";
import { bitReversal, ranksOf } from "../../model/base/combinatorics.ts";
import { UserError } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import { MAX_NODES } from "../../model/network/notation.ts";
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

/** Whether every comparison between two places comes out the same in both sequences. */
export function orderEquivalent(us: readonly number[], vs: readonly number[]): boolean {
  return us.length === vs.length && us.every((u, i) => us.every((other, j) => u < other === vs[i] < vs[j]));
}

/** The 2k + 1 uids of a ring around the node at `index`. */
export function neighbourhood(uids: readonly number[], index: number, k: number): number[] {
  const n = uids.length;
  return times(2 * k + 1, (place) => uids[(((index - k + place) % n) + n) % n]);
}

/** The segments of one length on a ring, sorted into classes of order-equivalent ones. */
export interface Segments {
  readonly length: number;
  /** By the index at which a segment starts: where the first one of its class does. */
  readonly firsts: readonly number[];
  /** The size of the smallest class. */
  readonly fewest: number;
}

/**
 * Classifies the segments of each length from 1 to n. Each length takes linear time, because a segment's order is fixed
 * by the order of its prefix and the rank of its last uid.
 */
export function* segmentsOf(uids: readonly number[]): Generator<Segments> {
  const n = uids.length;
  let ranks = times(n, () => 0);
  let firsts = ranks;
  for (let length = 1; length <= n; length++) {
    const classes = new Map<number, number>();
    const sizes = times(n, () => 0);
    firsts = firsts.map((prefix, start) => {
      const key = prefix * n + ranks[start];
      const first = classes.get(key) ?? start;
      classes.set(key, first);
      sizes[first]++;
      return first;
    });
    yield { length, firsts, fewest: Math.min(...sizes.filter((size) => size > 0)) };
    const shorter = ranks;
    ranks = times(n, (start) => shorter[(start + 1) % n] + Number(uids[start] < uids[(start + length) % n]));
  }
}

/** How alike the parts of a ring look. */
export interface Symmetry {
  /** The largest k at which every k-neighbourhood has an order-equivalent twin; -1 on a ring of one. */
  readonly twinsUpTo: number;
  /** By k: the fewest nodes that share any one k-neighbourhood's order. It is 1 past the end of the list. */
  readonly alike: readonly number[];
  /** The ring is c-symmetric exactly for c below this. Absent where no length lies between √n and n. */
  readonly c?: number;
}

export function symmetryOf(uids: readonly number[]): Symmetry {
  const n = uids.length;
  const alike: number[] = [];
  let c = Infinity;
  for (const { length, fewest } of segmentsOf(uids)) {
    if (length % 2 === 1 && fewest > 1) alike.push(fewest);
    // ⌊cn/l⌋ ≤ fewest exactly while cn/l < fewest + 1.
    if (length * length > n && length < n) c = Math.min(c, ((fewest + 1) * length) / n);
  }
  return { twinsUpTo: alike.length - 1, alike, ...(c < Infinity && { c }) };
}
