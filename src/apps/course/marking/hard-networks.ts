// The networks that cost distributed algorithms the most, at any size. Their uids are 1 to n.
import { range } from "../../../model/base/arrays.ts";
import { bitReversal, ranksOf } from "../../../model/base/combinatorics.ts";
import { Random } from "../../../model/base/random.ts";
import { graph, inPortOrder, type Link, ring, uidsUpTo } from "../../../model/network/build.ts";
import type { FamilyName } from "../../../model/network/families.ts";
import type { Topology } from "../../../model/network/network.ts";

export type Shape = (n: number) => Topology;

/** A shape on which to see how the number of messages grows. */
export interface Series {
  readonly shape: Shape;
  /** Each is twice the last. */
  readonly sizes: readonly number[];
  /** Shapes like it, of which one may cost a suspect algorithm more. */
  readonly variants?: readonly Shape[];
}

/** The rank of the uid at each place along a ring or path. */
type Order = (n: number) => number[];

/** A bit-reversal ring costs every election n log n messages, too many on a larger one. */
const MAX_SYMMETRIC = 64;
/** A complete graph has too many links beyond this. */
const MAX_COMPLETE = 32;

const rising: Order = range;
const shuffled: Order = (n) => new Random(n).shuffled(range(n));
const mirrored = (order: Order) => (n: number) => order(n).reverse();
const falling = mirrored(rising);

/**
 * Like the marks on a ruler. Keeping only the local maxima removes every other node, `depth` times over, and the
 * survivors are still sorted. So no such filter saves an algorithm that is slow on sorted uids.
 */
function ruler(depth: number): Order {
  const level = (place: number) => Math.log2((place | (2 ** depth)) & -(place | (2 ** depth)));
  return (n) => ranksOf(range(n).map((place) => level(place) * n - place));
}

/** A ring, or in other families a path or a directed cycle: the longest way for news to go. */
function line(family: FamilyName, order: Order): Shape {
  const directed = family === "digraphs";
  return (n) => {
    const ranks = order(n);
    const uids = ranks.map((rank) => rank + 1);
    if (family.endsWith("rings")) return ring(uids, family !== "rings");
    const links = ranks.map((rank, i): Link => [ranks.at(i - 1) as number, rank]).slice(directed ? 0 : 1);
    return graph(uidsUpTo(n), inPortOrder(links, directed), directed);
  };
}

function bothWays(family: FamilyName, linksOf: (n: number) => Link[]): Shape {
  const directed = family === "digraphs";
  return (n) => {
    const links = linksOf(n);
    const back = directed ? links.map(([from, to]): Link => [to, from]) : [];
    return graph(uidsUpTo(n), inPortOrder([...links, ...back], directed), directed);
  };
}

/** The centre has a middling uid, so that what it hears on its first and last ports matters. */
const star = (n: number) => range(n).flatMap((leaf): Link[] => (leaf === n >> 1 ? [] : [[leaf, n >> 1]]));
const complete = (n: number) => range(n).flatMap((to) => range(to).map((from): Link => [from, to]));

/** The first is the cheapest for most algorithms. */
export function hardNetworks(family: FamilyName, n: number): Topology[] {
  if (family === "complete graphs") return n <= MAX_COMPLETE ? [bothWays(family, complete)(n)] : [];
  if (family.endsWith("rings")) {
    const orders = [rising, falling, ...(n <= MAX_SYMMETRIC ? [bitReversal] : [])];
    return orders.map((order) => line(family, order)(n));
  }
  const shapes = n < 3 ? [] : [line(family, rising), line(family, shuffled), bothWays(family, star)];
  return shapes.map((shape) => shape(n));
}

export function seriesOf(family: FamilyName): Series[] {
  if (family === "complete graphs") return [{ shape: bothWays(family, complete), sizes: [4, 8, 16] }];
  const along = (orders: Order[], sizes: number[]) =>
    orders.map((order) => ({ shape: line(family, order), sizes }));
  if (family.endsWith("rings")) {
    const rulers = [(order: Order) => order, mirrored].map((turned) => ({
      shape: line(family, turned(ruler(3))),
      sizes: [8, 16, 32, 64],
      variants: [1, 2].map((depth) => line(family, turned(ruler(depth)))),
    }));
    return [...rulers, ...along([falling, rising, bitReversal], [8, 16, 32])];
  }
  return [
    ...along([rising, falling, ruler(1)], [4, 8, 16]),
    { shape: bothWays(family, star), sizes: [4, 8, 16] },
    ...(family === "trees" ? [] : [{ shape: bothWays(family, complete), sizes: [2, 4, 8] }]),
  ];
}
