import fc from "fast-check";
import { arbitraryNetwork, arbitrarySchedule, digraphs, graphs, rings, trees } from "ringleader";
import { expect, test } from "vitest";
import { upTo } from "../../naive/data.ts";
import { publicFace } from "../../naive/networks.ts";

const sample = (scope, numRuns = 150) => fc.sample(fc.noBias(arbitraryNetwork(scope)), { seed: 1, numRuns });
const ascending = (numbers) => numbers.toSorted((a, b) => a - b);
const degrees = (network) => ascending(upTo(network.n).map((node) => network.neighbours(node).length));
const ranks = ({ uids }) => uids.map((uid) => ascending(uids).indexOf(uid));
const isSymmetric = ({ channels }) =>
  channels.every((one) =>
    channels.some(({ from, to, inPort }) => from === one.to && to === one.from && inPort === one.outPort),
  );
const isSimple = ({ channels }) =>
  channels.every(({ from, to }) => from !== to) &&
  new Set(channels.map(({ from, to }) => `${from} ${to}`)).size === channels.length;
const goesRound = (network, port) =>
  upTo(network.n).every((node) => network.neighbour(node, port) === (node + 1) % network.n);

test.each([
  ["rings", rings, (network) => goesRound(network, 0) && network.channels.length === network.n],
  [
    "two-way rings",
    (sizes) => rings({ ...sizes, twoWay: true }),
    (it) => goesRound(it, 1) && isSymmetric(it),
  ],
  ["graphs", graphs, (network) => isSimple(network) && isSymmetric(network)],
  ["digraphs", digraphs, isSimple],
  ["trees", trees, (network) => isSymmetric(network) && network.channels.length === 2 * (network.n - 1)],
])("%s are connected, in their family, and of every size", (_, scope, isInFamily) => {
  const networks = sample(scope({ maxNodes: 9 }), 100);
  expect(new Set(networks.map(({ n }) => n))).toEqual(new Set([1, 2, 3, 4, 5, 6, 7, 8, 9]));
  for (const network of networks) {
    const { n, uids, channels, diam } = network;
    const portsOf = (end, port) => (node) =>
      ascending(channels.filter((c) => c[end] === node).map((c) => c[port]));
    const ports = [...upTo(n).map(portsOf("from", "outPort")), ...upTo(n).map(portsOf("to", "inPort"))];
    expect(ports).toEqual(ports.map(({ length }) => upTo(length)));
    expect([isInFamily(network), new Set(uids).size, diam]).toEqual([true, n, publicFace(network).diam]);
    expect(diam).toBeLessThan(n);
  }
});

const SHAPES = {
  path: ({ links, diam }) => links === 15 && diam === 15,
  star: ({ links, diam }) => links === 15 && diam === 2,
  tree: ({ links, diam }) => links === 15 && diam > 2 && diam < 15,
  cycle: (network) => degrees(network).join("") === "2".repeat(16),
  grid: (network) => degrees(network).join("") === "2222333333334444" && network.diam === 6,
  sparse: ({ links }) => links > 16 && links < 24,
  dense: ({ links }) => links > 60,
};

test.each([
  ["graphs", graphs, Object.keys(SHAPES)],
  ["trees", trees, ["path", "star", "tree"]],
])("%s come in every shape", (_, scope, shapes) => {
  const networks = sample(scope({ minNodes: 16, maxNodes: 16 }));
  expect(Object.keys(SHAPES).filter((shape) => networks.some(SHAPES[shape]))).toEqual(shapes);
});

test("digraphs have one-way arcs, and both few and many", () => {
  const networks = sample(digraphs({ minNodes: 16, maxNodes: 16 }));
  const oneWay = networks.filter((it) => it.channels.some(({ from, to }) => it.distance(to, from) > 1));
  expect(Math.min(...oneWay.map(({ links }) => links))).toBe(16);
  expect(Math.max(...oneWay.map(({ links }) => links))).toBeGreaterThan(64);
});

test("rings come sorted, reversed, in bit-reversal order and shuffled", () => {
  const orders = new Set(sample(rings({ minNodes: 8, maxNodes: 8 })).map((ring) => ranks(ring).join("")));
  expect([...orders]).toEqual(expect.arrayContaining(["01234567", "76543210", "04261537"]));
  expect(orders.size).toBeGreaterThan(30);
});

test("uids include 1..n, zero, and both sides of 10", () => {
  const lists = sample(rings({ minNodes: 3, maxNodes: 3 })).map(({ uids }) => ascending(uids));
  expect(lists).toContainEqual([1, 2, 3]);
  expect(lists.some((uids) => uids.includes(0))).toBe(true);
  expect(lists.some((uids) => uids.includes(9) && uids.includes(10))).toBe(true);
});

test("a range of uids is kept to, and bounds the size", () => {
  const networks = sample(graphs({ maxNodes: 50, uids: { from: 3, to: 7 } }));
  expect(new Set(networks.flatMap(({ uids }) => uids))).toEqual(new Set([3, 4, 5, 6, 7]));
  expect(Math.max(...networks.map(({ n }) => n))).toBe(5);
});

test("a node of three links gets all six numberings", () => {
  const orders = sample(trees({ minNodes: 4, maxNodes: 4 }), 400).flatMap((network) =>
    upTo(4)
      .map((node) => ranks({ uids: network.neighbours(node).map((other) => network.uids[other]) }).join(""))
      .filter((order) => order.length === 3),
  );
  expect(new Set(orders).size).toBe(6);
});

test("schedules come in every kind", () => {
  const kinds = fc.sample(arbitrarySchedule(), { seed: 1, numRuns: 100 }).map(({ kind }) => kind);
  expect(new Set(kinds)).toEqual(
    new Set(["uniform", "slow-node", "slow-link", "priority", "oldest-first", "newest-first"]),
  );
});
