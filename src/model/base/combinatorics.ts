import { range, times } from "./arrays.ts";

// Arrangements by rank, so that any stretch of a family can be made without what comes before it.

export function factorial(n: number): number {
  let product = 1;
  for (let i = 2; i <= n; i++) product *= i;
  return product;
}

const pascal: number[][] = [[1]];

export function binomial(n: number, k: number): number {
  while (pascal.length <= n) {
    const above = pascal[pascal.length - 1];
    pascal.push([...above.map((value, i) => value + (above[i - 1] ?? 0)), 1]);
  }
  return k < 0 || k > n ? 0 : pascal[n][k];
}

/** The `rank`-th set of `k` numbers below `n`, in lexicographic order. */
export function combination(n: number, k: number, rank: number): number[] {
  const chosen: number[] = [];
  let rest = rank;
  for (let item = 0; chosen.length < k; item++) {
    const withItem = binomial(n - item - 1, k - chosen.length - 1);
    if (rest < withItem) chosen.push(item);
    else rest -= withItem;
  }
  return chosen;
}

/** The `rank`-th order of `items`, in lexicographic order. */
export function permutation<T>(items: readonly T[], rank: number): T[] {
  const left = [...items];
  const bases = items.map((_, i) => items.length - i);
  return digits(rank, bases).map((digit) => left.splice(digit, 1)[0]);
}

/** `rank` in a mixed radix, most significant digit first. */
export function digits(rank: number, bases: readonly number[]): number[] {
  const result = bases.map(() => 0);
  let rest = rank;
  for (let i = bases.length - 1; i >= 0; i--) {
    result[i] = rest % bases[i];
    rest = (rest - result[i]) / bases[i];
  }
  return result;
}

export function product(factors: readonly number[]): number {
  return factors.reduce((total, factor) => total * factor, 1);
}

/** Each value's place in ascending order. Ties keep their order. */
export function ranksOf(values: readonly number[]): number[] {
  const ranks = values.map(() => 0);
  range(values.length)
    .sort((a, b) => values[a] - values[b])
    .forEach((index, rank) => {
      ranks[index] = rank;
    });
  return ranks;
}

/** Each place's rank when its number is read backwards in binary. For a power of two, that is the number itself. */
export function bitReversal(n: number): number[] {
  const backwards = (place: number) =>
    Number.parseInt([...place.toString(2).padStart(24, "0")].reverse().join(""), 2);
  return ranksOf(times(n, backwards));
}
