import { forceCollide, forceLink, forceManyBody, forceSimulation } from "d3-force";
import { range, times } from "../../model/base/arrays.ts";
import { graph } from "../../model/network/build.ts";
import type { Topology, Wiring } from "../../model/network/network.ts";
import type { Point } from "./view-model.ts";

type Pair = readonly [number, number];

const LINK_LENGTH = 100;
/** Up to here every two nodes get a spring, which untangles far better than repulsion does. */
const MAX_FOR_ALL_PAIRS = 150;
const MAX_LINKS_TO_COMPARE = 300;

/** In a complete graph, a circle keeps every link clear of the other nodes. */
export function isRound({ shape, uids: { length }, channels }: Wiring): boolean {
  return shape === "ring" || (length > 2 && channels.length === length * (length - 1));
}

/** Where each node goes, at any scale, with the long side across. */
export function layOut(wiring: Wiring): Point[] {
  const n = wiring.uids.length;
  const points = isRound(wiring) || n <= 2 ? circle(n) : levelled(untangled(wiring));
  return points.map(([x, y]) => [Math.round(x * 10), Math.round(y * 10)]);
}

/** Clockwise from the top, or two side by side. */
function circle(n: number): Point[] {
  return times(n, (node) => {
    const angle = (2 * Math.PI * node) / n - (n === 2 ? Math.PI : Math.PI / 2);
    return [n * LINK_LENGTH * Math.cos(angle), n * LINK_LENGTH * Math.sin(angle)];
  });
}

function untangled({ uids, channels }: Wiring): Point[] {
  const n = uids.length;
  const ends = channels.map(({ from, to }): Pair => [Math.min(from, to), Math.max(from, to)]);
  const edges = [...new Map(ends.map((edge) => [String(edge), edge])).values()];
  if (n > MAX_FOR_ALL_PAIRS) return repelled(n, edges);
  const plain = graph(uids, edges, false);
  if (edges.length > MAX_LINKS_TO_COMPARE) return sprung(plain, 0);
  const attempts = times(n <= 60 ? 6 : 2, (attempt) => sprung(plain, attempt));
  const scores = attempts.map((points) => clutter(points, edges));
  return attempts[scores.indexOf(Math.min(...scores))];
}

/** Springs as long as the path between their ends. d3-force's own randomness has a fixed seed. */
function sprung({ n, distance }: Topology, attempt: number): Point[] {
  const turn = 2.4 + attempt;
  const nodes = times(n, (i) => ({
    x: 30 * Math.sqrt(i + 1) * Math.cos(i * turn),
    y: 30 * Math.sqrt(i + 1) * Math.sin(i * turn),
  }));
  const pairs = range(n).flatMap((source) =>
    times(source, (target) => ({ source, target, hops: distance(source, target) })),
  );
  const springs = forceLink(pairs).distance(({ hops }) => hops * LINK_LENGTH);
  const simulation = forceSimulation(nodes).stop().force("springs", springs);
  // Equal springs find the overall shape; then the short ones settle the detail.
  springs.strength(() => 2 / n);
  simulation.tick(100);
  springs.strength(({ hops }) => Math.min(0.5, 10 / n) / hops ** 2);
  simulation
    .force("apart", forceCollide(0.42 * LINK_LENGTH))
    .alpha(1)
    .tick(250);
  return nodes.map(({ x, y }) => [x, y]);
}

function repelled(n: number, edges: readonly Pair[]): Point[] {
  const nodes = times(n, (): { x?: number; y?: number } => ({}));
  const ticks = n > 1000 ? 60 : 200;
  forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / ticks))
    .force("links", forceLink(edges.map(([source, target]) => ({ source, target }))))
    .force("repulsion", forceManyBody())
    .tick(ticks);
  return nodes.map(({ x = 0, y = 0 }) => [x, y]);
}

/** Crossings, and worse, links that run through a node. */
function clutter(points: readonly Point[], edges: readonly Pair[]): number {
  const side = ([a, b]: Pair, node: number) => {
    const [[ax, ay], [bx, by], [x, y]] = [points[a], points[b], points[node]];
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  };
  const splits = (edge: Pair, [a, b]: Pair) => side(edge, a) * side(edge, b) < 0;
  const gap = (a: number, b: number) => Math.hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]);
  let score = 0;
  for (const edge of edges) {
    const [a, b] = edge;
    score += edges.filter((other) => splits(edge, other) && splits(other, edge)).length;
    score +=
      8 *
      range(points.length).filter(
        (node) => !edge.includes(node) && gap(a, node) + gap(node, b) < 1.03 * gap(a, b),
      ).length;
  }
  return score;
}

/** Turned so that its principal axis lies across, with the first node towards the left. */
function levelled(points: readonly Point[]): Point[] {
  const mean = (of: (point: Point) => number) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [cx, cy] = [mean(([x]) => x), mean(([, y]) => y)];
  const angle =
    Math.atan2(
      2 * mean(([x, y]) => (x - cx) * (y - cy)),
      mean(([x, y]) => (x - cx) ** 2 - (y - cy) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = points.map(
    ([x, y]): Point => [(x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin],
  );
  return turned[0][0] > 0 ? turned.map(([x, y]) => [-x, y]) : turned;
}
