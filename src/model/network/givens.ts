import type { Arbitrary } from "fast-check";
import { range, times } from "../base/arrays.ts";
import { binomial, combination, digits, product } from "../base/combinatorics.ts";
import type { Environment } from "./environment.ts";
import type { Topology } from "./network.ts";
import { withFlips } from "./relabel.ts";

export interface UidRange {
  readonly from: number;
  readonly to: number;
}

/** The inputs that a node may have: a list, or a fast-check arbitrary, from which only random runs can draw. */
export type Inputs = readonly unknown[] | Arbitrary<unknown>;

/** It goes by the methods, since the user's fast-check may be another copy than ours. */
export function isArbitrary(value: unknown): value is Arbitrary<unknown> {
  const { generate, shrink } = Object(value);
  return typeof generate === "function" && typeof shrink === "function";
}

/** What a spec hands to the nodes beside the links. Each combination is an instance of its own. */
export interface Givens {
  readonly uids?: UidRange;
  readonly root: boolean;
  readonly weights?: readonly number[];
  readonly inputs?: readonly unknown[];
  /** In place of `inputs`, for random runs and their shrinking. */
  readonly drawsInputs?: Arbitrary<unknown>;
  readonly environment?: Environment;
  /**
   * Which uids may tie. A family has every placement of uids, so tying those adjacent in order covers all ties. A given
   * network has only one placement, so there any two may tie.
   */
  readonly ties?: "adjacent" | "any";
  /** Whether a node of a two-way ring may have its two ports the other way round. */
  readonly flips?: boolean;
}

/**
 * The givens are numbered in a mixed radix. It has one digit for each independent decision: the uids, the root, each
 * link's weight, each node's input, ties and flips.
 */
function givenBases(
  { uids, root, weights, inputs, ties, flips }: Givens,
  n: number,
  links: number,
): number[] {
  return [
    uids ? binomial(uids.to - uids.from + 1, n) : 1,
    root ? n : 1,
    ...(weights ? times(links, () => weights.length) : []),
    ...(inputs ? times(n, () => inputs.length) : []),
    ...(ties ? times(n - 1, (rank) => (ties === "any" ? rank + 2 : 2)) : []),
    ...(flips ? times(n, () => 2) : []),
  ];
}

export function countGivens(givens: Givens, n: number, links: number): number {
  return product(givenBases(givens, n, links));
}

export function withGivens(network: Topology, givens: Givens, rank: number): Topology {
  const { uids, root, weights, inputs, environment } = givens;
  if (!uids && !root && !weights && !inputs && !environment) return network;
  const [uidRank, rootIndex, ...rest] = digits(rank, givenBases(givens, network.n, network.links));
  const chosen = uids && combination(uids.to - uids.from + 1, network.n, uidRank).map((i) => uids.from + i);
  // The two channels of an edge are neighbours in the list.
  const linkOf = (channel: number) => (network.wiring.directed ? channel : channel >> 1);
  const inputsAt = weights ? network.links : 0;
  const given = network.with({
    ...(environment && { environment }),
    ...(chosen && { uids: network.uids.map((uid) => chosen[uid - 1]) }),
    ...(root && { root: rootIndex }),
    ...(weights && {
      channels: network.channels.map((channel, i) => ({ ...channel, weight: weights[rest[linkOf(i)]] })),
    }),
    ...(inputs && { inputs: range(network.n).map((node) => inputs[rest[inputsAt + node]]) }),
  });
  return withTiesAndFlips(given, givens, rest.slice(inputsAt + (inputs ? network.n : 0)));
}

/** Whether this rank repeats another's instance. It does if it ties a uid to one that is itself tied to a lower one. */
export function repeatsTies(givens: Givens, n: number, links: number, rank: number): boolean {
  if (givens.ties !== "any") return false;
  const all = digits(rank, givenBases(givens, n, links));
  const end = all.length - (givens.flips ? n : 0);
  const below = [0, ...all.slice(end - (n - 1), end)];
  return below.some((distance, place) => distance > 0 && below[place - distance] > 0);
}

/**
 * Each of the first `n - 1` digits ties a uid to the one so many places below it, unless it is 0. A 1 among the last
 * `n` turns a node.
 */
export function withTiesAndFlips(
  network: Topology,
  { ties, flips }: Givens,
  bits: readonly number[],
): Topology {
  let result = network;
  if (ties) {
    const sorted = network.uids.toSorted((a, b) => a - b);
    const tied = new Map<number, number>();
    for (const [rank, uid] of sorted.entries())
      tied.set(uid, bits[rank - 1] > 0 ? (tied.get(sorted[rank - bits[rank - 1]]) as number) : uid);
    result = network.with({ uids: network.uids.map((uid) => tied.get(uid) as number) });
  }
  const isFlipped = (node: number) => bits[bits.length - network.n + node] === 1;
  return flips ? withFlips(result, range(network.n).filter(isFlipped)) : result;
}
