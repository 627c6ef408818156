import { product, upTo } from "./data.ts";

// A network is { uids, links, channels: [{ from, to, outPort, inPort, link }] }, with nodes by index.

export function ring(uids, twoWay) {
  const channels = uids.flatMap((_, from) => {
    const to = (from + 1) % uids.length;
    const forward = { from, to, outPort: twoWay ? 1 : 0, inPort: 0, link: from };
    return twoWay ? [forward, { from: to, to: from, outPort: 0, inPort: 1, link: from }] : [forward];
  });
  return { uids, links: uids.length, channels };
}

/** `uids` ascend, so ports follow the neighbours' indices. */
export function graph(uids, pairs, directed) {
  const arcs = pairs.flatMap(([from, to], link) => [
    { from, to, link },
    ...(directed ? [] : [{ from: to, to: from, link }]),
  ]);
  const channels = arcs.map((arc) => ({
    ...arc,
    outPort: arcs.filter(({ from, to }) => from === arc.from && to < arc.to).length,
    inPort: arcs.filter(({ from, to }) => to === arc.to && from < arc.from).length,
  }));
  return { uids, links: pairs.length, channels };
}

/** `size` is a number of nodes, or the number in each role. */
export function cluster(size) {
  const roles =
    typeof size === "number"
      ? undefined
      : Object.entries(size).flatMap(([role, count]) => Array(count).fill(role));
  const uids = upTo(roles?.length ?? size).map((index) => index + 1);
  return { ...graph(uids, allPairs(uids.length, false), false), roles };
}

/** Each node's channel to itself is on the port after its last. */
export function withSelfChannels(network) {
  const degree = (end, node) => network.channels.filter((channel) => channel[end] === node).length;
  const own = network.uids.map((_, node) => ({
    from: node,
    to: node,
    outPort: degree("from", node),
    inPort: degree("to", node),
    self: true,
  }));
  return { ...network, channels: [...network.channels, ...own] };
}

export function allPairs(n, directed) {
  return product([upTo(n), upTo(n)]).filter(([from, to]) => (directed ? from !== to : from < to));
}

/** What a predicate or a machine sees. */
export function publicFace({ uids, channels }) {
  const nodes = upTo(uids.length);
  const far = nodes.map((from) => nodes.map((to) => (from === to ? 0 : Infinity)));
  for (const _ of nodes) {
    for (const row of far) for (const { from, to } of channels) row[to] = Math.min(row[to], row[from] + 1);
  }
  return {
    n: uids.length,
    uids,
    diam: Math.max(...far.flat()),
    distance: (from, to) => far[from][to],
    neighbour: (node, port) => channels.find(({ from, outPort }) => from === node && outPort === port).to,
  };
}

/** Every network of `n` nodes in "rings", "two-way rings", "graphs", "digraphs" or "trees". */
export function family(name, n) {
  const uids = upTo(n).map((index) => index + 1);
  if (name.endsWith("rings")) {
    const orders = product(uids.map(() => uids)).filter(
      (order) => order[0] === 1 && new Set(order).size === n,
    );
    return orders.map((order) => ring(order, name === "two-way rings"));
  }
  const directed = name === "digraphs";
  return product(allPairs(n, directed).map((pair) => [[], [pair]]))
    .map((chosen) => graph(uids, chosen.flat(), directed))
    .filter(
      (network) => publicFace(network).diam < Infinity && (name !== "trees" || network.links === n - 1),
    );
}

/** The network with each root, weighting and assignment of inputs that the nodes may know, and each orientation. */
export function withGivens(network, { knows = [], weights = [1, 2], inputs, environment }) {
  const known = (grant, ways) => (knows.includes(grant) ? ways() : [undefined]);
  return product([
    known("isRoot", () => upTo(network.uids.length)),
    known("weights", () => product(upTo(network.links).map(() => weights))),
    known("input", () => product(network.uids.map(() => inputs))),
    environment?.unoriented ? orientations(network) : [network.channels],
  ]).map(([root, weights, inputs, channels]) => ({ ...network, root, weights, inputs, channels }));
}

function orientations({ uids, channels }) {
  return product(uids.map(() => [0, 1])).map((turns) =>
    channels.map((each) => ({
      ...each,
      outPort: (each.outPort + turns[each.from]) % 2,
      inPort: (each.inPort + turns[each.to]) % 2,
    })),
  );
}

/** The network with every list of uids in which each of 1..k occurs, for any k. */
export function withRepeats(network) {
  return product(network.uids.map(() => network.uids))
    .filter((uids) => new Set(uids).size === Math.max(...uids))
    .map((uids) => ({ ...network, uids }));
}

/** A given network with every way to tie its uids, each group taking its smallest. One with ties stays as it is. */
export function withTies(network) {
  const { uids } = network;
  if (new Set(uids).size < uids.length) return [network];
  return product(uids.map((uid) => uids.filter((other) => other <= uid)))
    .filter((tied) => tied.every((uid) => tied[uids.indexOf(uid)] === uid))
    .map((tied) => ({ ...network, uids: tied }));
}
