import {
  bitReversalRing,
  correspond,
  neighbourhood,
  orderEquivalent,
  symmetricRing,
  symmetryOf,
} from "ringleader";
import { expect, test } from "vitest";
import { Random } from "../../../src/model/base/random.ts";

const upTo = (n) => Array.from({ length: n }, (_, i) => i);
const segment = (uids, start, length) => [...uids, ...uids].slice(start, start + length);

/** By the definition: the size of the smallest class of order-equivalent segments. */
function fewest(uids, length) {
  const all = uids.map((_, start) => segment(uids, start, length));
  return Math.min(...all.map((one) => all.filter((other) => orderEquivalent(one, other)).length));
}

test("order-equivalence compares the same way on both sides", () => {
  expect(orderEquivalent([5, 3, 7, 0], [4, 2, 6, 1])).toBe(true);
  expect(orderEquivalent([5, 3, 7, 0], [5, 3, 7, 4])).toBe(false);
  expect(orderEquivalent([1, 1], [1, 2])).toBe(false);
  expect(orderEquivalent([1], [1, 2])).toBe(false);
});

test("a neighbourhood wraps round the ring", () => {
  expect(neighbourhood([10, 20, 30, 40, 50], 0, 1)).toEqual([50, 10, 20]);
  expect(neighbourhood([10, 20], 1, 2)).toEqual([20, 10, 20, 10, 20]);
});

test("values correspond when only their uids differ, place for place", () => {
  const places = { best: true, seen: true, pairs: { pair: [true, false] } };
  const state = (best, hops, uid) => ({ best, hops, seen: new Set([uid]), pairs: [{ pair: [uid, 1] }] });
  const to = (other) => correspond(state(2, 1, 1), other, [1, 2], [7, 9], places);
  expect([state(9, 1, 7), state(7, 1, 7), state(9, 7, 7), state(9, 1, 9)].map(to)).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(correspond(3, 3, [1, 2], [7, 9], true)).toBe(false);
});

test("bit reversal has exactly 2^b equivalent segments of length n/2^b", () => {
  expect(bitReversalRing(8)).toEqual([0, 4, 2, 6, 1, 5, 3, 7]);
  expect([16, 8, 4, 2].map((length) => fewest(bitReversalRing(32), length))).toEqual([2, 4, 8, 16]);
  expect(() => bitReversalRing(12)).toThrow(/power of two/);
});

// Computed by another program.
test.each([
  [8, 1, 9 / 8],
  [16, 3, 15 / 16],
  [32, 7, 27 / 32],
  [64, 15, 45 / 64],
])("bit reversal on %i nodes has twins up to k = %i", (n, twinsUpTo, c) => {
  const symmetry = symmetryOf(bitReversalRing(n));
  expect(symmetry).toMatchObject({ twinsUpTo, c });
  for (let k = 1; k < n / 4; k++) expect(symmetry.alike[k]).toBeGreaterThanOrEqual(n / (4 * k));
});

test("symmetry is that of the definition", () => {
  for (let n = 3; n <= 20; n++) {
    for (const uids of [symmetricRing(n), new Random(n).shuffled(upTo(n))]) {
      const { alike, c } = symmetryOf(uids);
      const odd = upTo(n).filter((length) => length % 2 === 1);
      expect(alike).toEqual(odd.map((length) => fewest(uids, length)).filter((size) => size > 1));
      const isSymmetric = (c) =>
        upTo(n).every(
          (length) => length <= Math.sqrt(n) || fewest(uids, length) >= Math.floor((c * n) / length),
        );
      expect([isSymmetric(c - 1e-9), isSymmetric(c + 1e-9)]).toEqual([true, false]);
    }
  }
});

test("there is a 1/4-symmetric ring of each size", () => {
  for (const n of [...upTo(111).slice(3), 273, 274, 1000]) {
    const uids = symmetricRing(n);
    expect(uids.toSorted((a, b) => a - b)).toEqual(upTo(n));
    expect(symmetryOf(uids).c, `n = ${n}`).toBeGreaterThan(1 / 4);
  }
});
