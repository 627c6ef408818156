import { range, sameNumbers } from "../base/arrays.ts";
import { digits, factorial, permutation, product } from "../base/combinatorics.ts";
import { Random } from "../base/random.ts";
import type { Topology, Wiring } from "./network.ts";

/** Maps 1, 2, 3, … to other uids in the same order. */
export type UidMap = (uid: number) => number;

// These are fixed, so that memoized steps carry over between networks, and stay in the low thousands, so that an
// array indexed by uid is still small.
const fromZero: UidMap = (uid) => [0, 9, 10, 100][uid - 1] ?? 100 + 31 * uid;
const fromNine: UidMap = (uid) => uid + 8;
const farApart: UidMap = (uid) => [5, 40, 300][uid - 1] ?? 1000 + 37 * uid;
/** `1 << uid` is the same for all of these, and is the sign bit. */
export const sameBit: UidMap = (uid) => 31 + 64 * (uid - 1);

export const UID_MAPS = [fromZero, fromNine, farApart, sameBit];

/** Up to this size every instance is relabelled in every way. */
export const FULLY_RELABELLED = 4;

interface Relabelling {
  /**
   * The maps to try beside three fixed ones. The first is always tried. It is absent if the spec names its own uids.
   */
  readonly extraUids: readonly UidMap[] | undefined;
  readonly ports: "sample" | "all";
}

/** Other labellings of a network with uids 1..n, on which a correct algorithm does as well. */
export function* relabellings(network: Topology, how: Relabelling, seed: number): Generator<Topology> {
  const { extraUids, ports } = how;
  const random = new Random(seed);
  const isSmall = network.n <= FULLY_RELABELLED;
  const degrees = network.wiring.shape === "ring" ? [] : portDegrees(network);
  const hasOrders = degrees.some((degree) => degree > 1);
  const shuffled = () => degrees.map((degree) => random.shuffled(range(degree)));
  const withUids = (map: UidMap) => network.with({ uids: network.uids.map(map) });
  if (extraUids) yield* [withUids(fromZero), withUids(fromNine)];
  if (hasOrders) {
    const numberings =
      ports === "all"
        ? everyNumbering(degrees)
        : isSmall
          ? everyOrderAtEachNode(degrees, network.n)
          : reversedAnd(shuffled(), degrees);
    for (const orders of numberings) yield renumberPorts(network, orders);
  }
  if (extraUids === undefined) return;
  yield hasOrders ? renumberPorts(withUids(farApart), shuffled()) : withUids(farApart);
  const [first, ...rest] = extraUids;
  for (const map of [first, ...(isSmall ? rest : random.shuffled(rest).slice(0, 1))]) yield withUids(map);
}

// A numbering has an order for each list of `portDegrees`. These leave out the one that changes nothing.

function* everyNumbering(degrees: readonly number[]): Generator<number[][]> {
  const bases = degrees.map(factorial);
  for (let rank = 1, count = product(bases); rank < count; rank++)
    yield digits(rank, bases).map((digit, list) => permutation(range(degrees[list]), digit));
}

/**
 * All nodes go through their orders side by side, which takes only as many numberings as one node has orders. In a
 * digraph, each order of a node's out-ports meets each order of its in-ports.
 */
function* everyOrderAtEachNode(degrees: readonly number[], n: number): Generator<number[][]> {
  const counts = degrees.map(factorial);
  const most = Math.max(...range(n).map((node) => counts[node] * (counts[n + node] ?? 1)));
  for (let rank = 1; rank < most; rank++) {
    yield degrees.map((degree, list) =>
      permutation(range(degree), (list < n ? rank : Math.floor(rank / counts[list - n])) % counts[list]),
    );
  }
}

function reversedAnd(other: number[][], degrees: readonly number[]): number[][][] {
  const reversed = degrees.map((degree) => range(degree).reverse());
  const isOther = (orders: number[][]) => orders.every((order, list) => sameNumbers(order, other[list]));
  return isOther(reversed) || isOther(degrees.map(range)) ? [reversed] : [reversed, other];
}

/** The sizes of the lists of ports that can be renumbered apart: each node's out-ports, then its in-ports. */
export function portDegrees(network: Topology): number[] {
  const lists = network.wiring.directed ? [...network.outgoing, ...network.incoming] : network.outgoing;
  return lists.map((ports) => ports.length);
}

/** `orders[i][old]` is the new number of a port in the i-th list of `portDegrees`. */
export function renumberPorts(network: Topology, orders: readonly (readonly number[])[]): Topology {
  const inPortsAt = network.wiring.directed ? network.n : 0;
  return network.with({
    channels: network.channels.map((channel) => ({
      ...channel,
      outPort: orders[channel.from][channel.outPort],
      inPort: orders[inPortsAt + channel.to][channel.inPort],
    })),
  });
}

/** On a two-way ring, the nodes whose port 0 faces the next node, and not the previous. */
export function flippedNodes({ shape, directed, uids, channels }: Wiring): number[] {
  return shape === "ring" && !directed
    ? range(uids.length).filter((node) => channels[2 * node].outPort === 0)
    : [];
}

/** An oriented two-way ring, with these nodes turned round. */
export function withFlips(ring: Topology, flipped: readonly number[]): Topology {
  if (flipped.length === 0) return ring;
  const turned = new Set(flipped);
  return renumberPorts(
    ring,
    range(ring.n).map((node) => (turned.has(node) ? [1, 0] : [0, 1])),
  );
}
