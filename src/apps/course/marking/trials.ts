// The networks and schedules of single runs: random ones, and the shapes that cost distributed algorithms the most.

import { drawInstance } from "../../../check/arbitraries.ts";
import { type Instance, sizesOf } from "../../../check/chunks.ts";
import { isScope, type Part } from "../../../check/plan.ts";
import { SCHEDULE_KINDS } from "../../../engine/runs/scheduler.ts";
import type { Assignment } from "../../../model/assignment.ts";
import { range } from "../../../model/base/arrays.ts";
import { bitReversal, ranksOf } from "../../../model/base/combinatorics.ts";
import { quietly } from "../../../model/base/errors.ts";
import { Random } from "../../../model/base/random.ts";
import type { Bound } from "../../../model/check.ts";
import { allPairs, graph, inPortOrder, type Link, ring, uidsUpTo } from "../../../model/network/build.ts";
import type { FamilyName } from "../../../model/network/families.ts";
import { withGivens } from "../../../model/network/givens.ts";
import type { Topology } from "../../../model/network/network.ts";
import type { Scope } from "../../../model/scope.ts";
import { boundOn } from "../../../model/validate.ts";

/** Few bugs show on fewer nodes, and the search starts with those. */
export const TELLING_NODES = 4;
/** Everyone gets the same runs. */
const SEED = 1;
const RUNS_FOR_AN_UNSEARCHED_SIZE = 6;

/** The part's scope, if it is a whole family, so that other sizes and uids belong to it too. */
export function familyScope({ networks }: Part): Scope | undefined {
  return isScope(networks) && !networks.given ? networks : undefined;
}

export function tellingSize(part: Part): number {
  return Math.min(TELLING_NODES, sizesOf(part)[1]);
}

export function fits({ minNodes, uids }: Scope, n: number): boolean {
  return n >= minNodes && (uids === undefined || n <= uids.to - uids.from + 1);
}

/** A run on a network with uids 1 to n, under a schedule that varies with the seed. */
export function trialOn(network: Topology, { givens }: Part, seed: number): Instance {
  return { network: withGivens(network, givens, 0), relabelled: false, schedule: scheduleOf(seed) };
}

function scheduleOf(seed: number): Instance["schedule"] {
  return { kind: SCHEDULE_KINDS[seed % SCHEDULE_KINDS.length], seed };
}

export function randomTrial(part: Part, scope: Scope, n: number, number: number): Instance {
  return drawInstance({ ...part, networks: { ...scope, minNodes: n, maxNodes: n } }, SEED, number, 1);
}

/** The random runs that every submission must finish, the small ones first. */
export function randomTrials({ randomNodes, budgets }: Assignment, part: Part): Instance[] {
  const scope = familyScope(part);
  if (scope === undefined) return [];
  const minNodes = Math.max(scope.minNodes, tellingSize(part));
  const wider = {
    ...part,
    networks: { ...scope, minNodes, maxNodes: Math.max(scope.maxNodes, randomNodes) },
  };
  return range(budgets.runs).map((number) => drawInstance(wider, SEED, number, budgets.runs));
}

/**
 * For a search that stopped on this network: runs on it, and on the sizes below those of the random runs.
 * Otherwise using up the search's budget would hide a fault there.
 */
export function unsearchedTrials(part: Part, network: Topology): Instance[] {
  const scope = familyScope(part);
  const seeds = range(RUNS_FOR_AN_UNSEARCHED_SIZE);
  const sizes = range(Math.min(TELLING_NODES, sizesOf(part)[1] + 1)).filter((n) => n >= network.n);
  return [
    ...seeds.map((seed) => ({ network, relabelled: false, schedule: scheduleOf(seed) })),
    ...(scope ? sizes.flatMap((n) => seeds.map((seed) => randomTrial(part, scope, n, seed))) : []),
  ];
}

export function stressTrials({ stressNodes }: Assignment, part: Part): Instance[] {
  const scope = familyScope(part);
  if (scope === undefined) return [];
  return stressNodes
    .filter((n) => fits(scope, n))
    .flatMap((n) => hardNetworks(scope.family, n).map((network, seed) => trialOn(network, part, seed)));
}

/** The same run with other uids in the same order. `uidOf` takes a rank, counted from 0. */
export function withUids(instance: Instance, uidOf: (rank: number) => number): Instance {
  const { network } = instance;
  const sorted = [...new Set(network.uids)].sort((a, b) => a - b);
  const uids = network.uids.map((uid) => uidOf(sorted.indexOf(uid)));
  return { ...instance, network: network.with({ uids }) };
}

/** What each property allows on a network, where it bounds messages, or only the one that is named. */
export function messageBounds({ properties }: Part, network: Topology, only?: string): number[] {
  const checks = properties.flatMap(({ name, checks }) => (name === (only ?? name) ? checks : []));
  // A bound that throws is reported by the run, as the assignment's error and not the student's.
  const allowed = (bound: Bound) => quietly(() => boundOn(bound, network, "the bound")) ?? [];
  return checks.flatMap((check) => (check.kind === "messages" ? allowed(check.bound) : []));
}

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

/** Costly networks with the uids 1 to n. The first is the cheapest of them for most algorithms. */
export function hardNetworks(family: FamilyName, n: number): Topology[] {
  if (family === "complete graphs") return n <= MAX_COMPLETE ? [bothWays(family, allPairs)(n)] : [];
  if (family.endsWith("rings")) {
    const orders = [rising, falling, ...(n <= MAX_SYMMETRIC ? [bitReversal] : [])];
    return orders.map((order) => line(family, order)(n));
  }
  const shapes = n < 3 ? [] : [line(family, rising), line(family, shuffled), bothWays(family, star)];
  return shapes.map((shape) => shape(n));
}

export function seriesOf(family: FamilyName): Series[] {
  if (family === "complete graphs") return [{ shape: bothWays(family, allPairs), sizes: [4, 8, 16] }];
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
    ...(family === "trees" ? [] : [{ shape: bothWays(family, allPairs), sizes: [2, 4, 8] }]),
  ];
}
