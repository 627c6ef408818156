import fc from "fast-check";
import { range, times } from "../../model/base/arrays.ts";
import { bitReversal } from "../../model/network/bit-reversal.ts";
import { inPortOrder, type Link } from "../../model/network/build.ts";
import { allPairs, type FamilyName } from "../../model/network/families.ts";

/** A dense graph is complete up to this degree. Past it, a run would spend its time on links, not on nodes. */
const DENSE_DEGREE = 16;

const path = (n: number) => fc.constant(times(n - 1, (node): Link => [node, node + 1]));

const star = (n: number) => fc.constant(times(n - 1, (node): Link => [0, node + 1]));

const cycle = (n: number) => fc.constant(times(n, (node): Link => [node, (node + 1) % n]));

const tree = (n: number) =>
  fc
    .tuple(...times(n - 1, (node) => fc.nat(node)))
    .map((parents) => parents.map((parent, i): Link => [parent, i + 1]));

/** The last row may be short. */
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
export function arbitraryLinks(
  family: "trees" | "graphs" | "digraphs" | "complete graphs",
  n: number,
): fc.Arbitrary<Link[]> {
  const shapes = { trees: TREES, graphs: GRAPHS, digraphs: DIGRAPHS, "complete graphs": [complete] }[family];
  return fc.constantFrom(...shapes).chain((shape) => shape(n));
}

/** No random network of the family has more. */
export function mostLinks(family: FamilyName, n: number): number {
  if (family === "complete graphs") return (n * (n - 1)) / 2;
  const dense = n + many(n)[1];
  return family === "digraphs" ? 2 * dense : family === "graphs" ? dense : n;
}

/** `links` between places, as links between the nodes that `order` puts there, without loops or repeats. */
export function simpleLinks(links: readonly Link[], order: readonly number[], directed: boolean): Link[] {
  const placed = inPortOrder(
    links.map(([from, to]) => [order[from], order[to]]),
    directed,
  );
  return placed.filter(
    ([from, to], i) => from !== to && (from !== placed[i - 1]?.[0] || to !== placed[i - 1]?.[1]),
  );
}

/** Ranks by place: sorted, reversed, in bit-reversal order, or at random. */
export function arbitraryOrder(n: number): fc.Arbitrary<number[]> {
  const shuffled = fc.shuffledSubarray(range(n), { minLength: n });
  return fc.oneof(fc.constantFrom(range(n), range(n).reverse(), bitReversal(n)), shuffled);
}
