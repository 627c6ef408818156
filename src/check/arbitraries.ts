import fc from "fast-check";
import { SCHEDULE_KINDS, type Schedule } from "../engine/runs/scheduler.ts";
import { range, times } from "../model/base/arrays.ts";
import { bitReversal } from "../model/base/combinatorics.ts";
import { UserError } from "../model/base/errors.ts";
import { Random, scramble } from "../model/base/random.ts";
import { grouped } from "../model/base/words.ts";
import {
  allPairs,
  graph,
  inPortOrder,
  type Link,
  ring,
  uidsUpTo,
  withWeights,
} from "../model/network/build.ts";
import type { FamilyName } from "../model/network/families.ts";
import { type Givens, withTiesAndFlips } from "../model/network/givens.ts";
import type { Network, Topology } from "../model/network/network.ts";
import { MAX_LINKS, MAX_NODES } from "../model/network/notation.ts";
import { portDegrees, renumberPorts, UID_MAPS } from "../model/network/relabel.ts";
import { checkScope, type Scope } from "../model/scope.ts";
import { givenOfSize, givenSizes, type Instance, sizesOf } from "./chunks.ts";
import { DrawnInputs } from "./drawn-inputs.ts";
import { isScope, type Part } from "./plan.ts";

/** Networks of a scope's family and sizes, with their uids and port numberings. */
export function arbitraryNetwork(scope: Scope): fc.Arbitrary<Network> {
  checkScope(scope ?? null);
  if (scope.given) return givenNetwork(scope);
  const { minNodes, maxNodes, uids } = scope;
  const max = Math.min(maxNodes, uids ? uids.to - uids.from + 1 : Infinity);
  refuseHugeNetworks(scope, max);
  return fc.integer({ min: minNodes, max }).chain((n) => networkOfSize(scope, n));
}

/** Refuses random networks that would pass the limits of written ones, before any is built. */
export function refuseHugeNetworks(scope: Scope, nodes: number): void {
  const links = scope.given ? 0 : mostLinks(scope.family, nodes);
  if (nodes > MAX_NODES) throw new UserError(`a network may have ${grouped(MAX_NODES)} nodes at most`);
  if (links > MAX_LINKS) {
    throw new UserError(
      `${scope.family} of ${grouped(nodes)} nodes have ${grouped(links)} links, and a network may have ${grouped(MAX_LINKS)} at most`,
    );
  }
}

/** Orders of events: uniform, with one slow node or link, by priority, oldest first or newest first. */
export function arbitrarySchedule(): fc.Arbitrary<Schedule> {
  return fc.record(
    { kind: fc.constantFrom("uniform", ...SCHEDULE_KINDS), seed: fc.nat() },
    { noNullPrototype: true },
  );
}

function givenNetwork(scope: Scope): fc.Arbitrary<Topology> {
  return fc.constantFrom(...givenSizes(scope)).chain((n) => fc.constantFrom(...givenOfSize(scope, n)));
}

function networkOfSize(scope: Scope, n: number): fc.Arbitrary<Topology> {
  const { family } = scope;
  const labels = fc.tuple(arbitraryUids(scope, n), arbitraryOrder(n));
  if (family === "rings" || family === "two-way rings") {
    return labels.map(([uids, order]) =>
      ring(
        order.map((rank) => uids[rank]),
        family !== "rings",
      ),
    );
  }
  const directed = family === "digraphs";
  return fc
    .tuple(labels, arbitraryLinks(family, n))
    .map(([[uids, order], links]) => graph(uids, simpleLinks(links, order, directed), directed))
    .chain(withArbitraryPorts);
}

/** The uids of `n` nodes, in ascending order. */
function arbitraryUids({ uids }: Scope, n: number): fc.Arbitrary<number[]> {
  if (uids)
    return fc.subarray(
      times(uids.to - uids.from + 1, (i) => uids.from + i),
      { minLength: n, maxLength: n },
    );
  const plain = (uid: number) => uid;
  return fc.constantFrom(plain, plain, ...UID_MAPS).map((map) => uidsUpTo(n).map(map));
}

function withArbitraryPorts(network: Topology): fc.Arbitrary<Topology> {
  const lists = portDegrees(network).map(range);
  const shuffled = fc.nat().map((seed) => {
    const random = new Random(seed);
    return lists.map((ports) => random.shuffled(ports));
  });
  const fixed = fc.constantFrom(
    lists,
    lists.map((ports) => ports.toReversed()),
  );
  return fc.oneof(fixed, shuffled).map((orders) => renumberPorts(network, orders));
}

/** The network with a root, weights, inputs and an environment, as far as the spec has them. */
function withArbitraryGivens(network: Topology, givens: Givens): fc.Arbitrary<Topology> {
  const { root, weights, inputs, drawsInputs, environment, ties, flips } = givens;
  const drawn = <T>(options: readonly T[] | undefined, length: number) =>
    options
      ? fc.array(fc.constantFrom(...options), { minLength: length, maxLength: length })
      : fc.constant([]);
  const bits = drawn(ties || flips ? [0, 1] : undefined, 2 * network.n);
  const nodeInputs = drawsInputs
    ? fc.array(DrawnInputs.of(drawsInputs), { minLength: network.n, maxLength: network.n })
    : drawn(inputs, network.n);
  return fc
    .tuple(fc.nat(network.n - 1), drawn(weights, network.links), nodeInputs, bits)
    .map(([rootIndex, byLink, byNode, varied]) => {
      const given = {
        ...(root && { root: rootIndex }),
        ...((inputs || drawsInputs) && { inputs: byNode }),
        ...(environment && { environment }),
      };
      return withTiesAndFlips(withWeights(network, byLink).with(given), givens, varied);
    });
}

/** This is the measured peak of memory while a network is built, and its ports and weights are varied. */
const BYTES_A_LINK = 1200;

/** Draws the network and schedule of run `number` out of `runs`. `reserve` is told the bytes needed, and may throw. */
export function drawInstance(
  part: Part,
  seed: number,
  number: number,
  runs: number,
  reserve?: (bytes: number) => void,
): Instance {
  const { networks, givens } = part;
  const [min, max] = sizesOf(part);
  // Sizes grow by a constant factor to the largest, since a small failure is cheaper to find and to shrink.
  const top = Math.round(min * (max / min) ** Math.min(1, (number + 1) / (0.8 * runs)));
  const within = (scope: Scope) =>
    scope.given
      ? givenNetwork({ ...scope, maxNodes: top })
      : fc.integer({ min: Math.max(min, Math.ceil(top / 2)), max: top }).chain((n) => {
          reserve?.(mostLinks(scope.family, n) * BYTES_A_LINK);
          return networkOfSize(scope, n);
        });
  const bare = isScope(networks) ? within(networks) : fc.constant(networks);
  const arbitrary = fc.tuple(
    bare.chain((network) => withArbitraryGivens(network, givens)),
    arbitrarySchedule(),
  );
  const [[network, schedule]] = fc.sample(fc.noBias(arbitrary), {
    seed: scramble(seed, number) | 0,
    numRuns: 1,
  });
  return { network, relabelled: false, schedule };
}

/** A dense graph is complete up to this degree. Past it, a run would spend its time on links, not on nodes. */
const DENSE_DEGREE = 16;

const path = (n: number) => fc.constant(times(n - 1, (node): Link => [node, node + 1]));

const star = (n: number) => fc.constant(times(n - 1, (node): Link => [0, node + 1]));

const cycle = (n: number) => fc.constant(times(n, (node): Link => [node, (node + 1) % n]));

const tree = (n: number) =>
  fc
    .tuple(...times(n - 1, (node) => fc.nat(node)))
    .map((parents) => parents.map((parent, i): Link => [parent, i + 1]));

/** A grid that is about square. Its last row may be short. */
function grid(n: number): fc.Arbitrary<Link[]> {
  const width = Math.ceil(Math.sqrt(n));
  const links = range(n).flatMap((node): Link[] => [
    [node, (node + 1) % width === 0 ? n : node + 1],
    [node, node + width],
  ]);
  return fc.constant(links.filter(([, to]) => to < n));
}

type Shape = (n: number) => fc.Arbitrary<Link[]>;

function withExtraLinks(base: Shape, count: (n: number) => [min: number, max: number]): Shape {
  return (n) => {
    const [minLength, maxLength] = count(n);
    const extra = fc.array(fc.tuple(fc.nat(n - 1), fc.nat(n - 1)), { minLength, maxLength, size: "max" });
    return fc.tuple(base(n), extra).map(([links, more]) => [...links, ...more]);
  };
}

const few = (n: number): [number, number] => [1, n];
const many = (n: number): [number, number] => [
  Math.min(n, DENSE_DEGREE / 4) * n,
  Math.min(2 * n, DENSE_DEGREE / 2) * n,
];

const bothWays =
  (shape: Shape): Shape =>
  (n) =>
    shape(n).map((links) =>
      links.flatMap(([from, to]): Link[] => [
        [from, to],
        [to, from],
      ]),
    );

const complete: Shape = (n) => fc.constant(allPairs(n));

const TREES = [path, star, tree];
const GRAPHS = [...TREES, cycle, grid, withExtraLinks(tree, few), withExtraLinks(tree, many)];
const DIGRAPHS = [
  ...GRAPHS.map(bothWays),
  cycle,
  ...[few, few, few, many].map((count) => withExtraLinks(cycle, count)),
];

/** Paths, stars, trees, cycles, grids, sparse and dense graphs: those that the family has. */
function arbitraryLinks(
  family: "trees" | "graphs" | "digraphs" | "complete graphs",
  n: number,
): fc.Arbitrary<Link[]> {
  const shapes = { trees: TREES, graphs: GRAPHS, digraphs: DIGRAPHS, "complete graphs": [complete] }[family];
  return fc.constantFrom(...shapes).chain((shape) => shape(n));
}

/** The most links that a random network of this family and size can have. */
function mostLinks(family: FamilyName, n: number): number {
  if (family === "complete graphs") return (n * (n - 1)) / 2;
  const dense = n + many(n)[1];
  return family === "digraphs" ? 2 * dense : family === "graphs" ? dense : n;
}

/** Puts node `order[i]` at place `i` of a shape, and drops the links that are loops or repeats. */
function simpleLinks(links: readonly Link[], order: readonly number[], directed: boolean): Link[] {
  const placed = inPortOrder(
    links.map(([from, to]) => [order[from], order[to]]),
    directed,
  );
  return placed.filter(
    ([from, to], i) => from !== to && (from !== placed[i - 1]?.[0] || to !== placed[i - 1]?.[1]),
  );
}

/** The rank of the uid at each place: sorted, reversed, in bit-reversal order, or at random. */
function arbitraryOrder(n: number): fc.Arbitrary<number[]> {
  const shuffled = fc.shuffledSubarray(range(n), { minLength: n });
  return fc.oneof(fc.constantFrom(range(n), range(n).reverse(), bitReversal(n)), shuffled);
}
