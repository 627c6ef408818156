import { times } from "../../model/base/arrays.ts";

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

/** For each length from 1 to n, in linear time apiece: a segment's order is its prefix's, and its last uid's rank. */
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
