import { range, sameNumbers } from "../base/arrays.ts";
import { digits, factorial, permutation, product } from "../base/combinatorics.ts";
import { Random } from "../base/random.ts";
import type { Topology } from "./network.ts";

// Each maps 1, 2, 3, … in order. They are fixed, so that memoized steps carry over between networks, and
// stay in the low thousands, so that an array indexed by uid is still small.
const fromZero = (uid: number): number => [0, 9, 10, 100][uid - 1] ?? 100 + 31 * uid;
const fromNine = (uid: number): number => uid + 8;
const farApart = (uid: number): number => [5, 40, 300][uid - 1] ?? 1000 + 37 * uid;

export const UID_MAPS = [fromZero, fromNine, farApart];

interface Relabelling {
  /** False where the spec names its own uids. */
  readonly uids: boolean;
  readonly ports: "sample" | "all";
}

/** Other labellings of a network with uids 1..n, on which a correct algorithm does as well. */
export function* relabellings(network: Topology, how: Relabelling, seed: number): Generator<Topology> {
  const withUids = (map: (uid: number) => number) => network.with({ uids: network.uids.map(map) });
  if (how.uids) yield* [withUids(fromZero), withUids(fromNine)];
  const spread = how.uids ? withUids(farApart) : network;
  const degrees = portDegrees(network);
  if (network.wiring.shape === "ring" || degrees.every((degree) => degree < 2)) {
    if (how.uids) yield spread;
    return;
  }
  const random = new Random(seed);
  const shuffled = () => degrees.map((degree) => random.shuffled(range(degree)));
  if (how.ports === "all") {
    const bases = degrees.map(factorial);
    for (let rank = 1, count = product(bases); rank < count; rank++) {
      const orders = digits(rank, bases).map((digit, i) => permutation(range(degrees[i]), digit));
      yield renumberPorts(network, orders);
    }
  } else {
    const reversed = degrees.map((degree) => range(degree).reverse());
    yield renumberPorts(network, reversed);
    const orders = shuffled();
    const equals = (other: number[][]) => orders.every((order, i) => sameNumbers(order, other[i]));
    if (!equals(reversed) && !equals(degrees.map(range))) yield renumberPorts(network, orders);
  }
  if (how.uids) yield renumberPorts(spread, shuffled());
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
