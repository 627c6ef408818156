import { range, times } from "../base/arrays.ts";
import { type Channel, Topology } from "./network.ts";

/** An edge or an arc, by node index. */
export type Link = readonly [from: number, to: number];

/** A ring whose nodes have these uids, in sending order. */
export function ring(uids: readonly number[], twoWay: boolean): Topology {
  const channels = uids.flatMap((_, from): Channel[] => {
    const to = (from + 1) % uids.length;
    if (!twoWay) return [{ from, to, outPort: 0, inPort: 0 }];
    return [
      { from, to, outPort: 1, inPort: 0 },
      { from: to, to: from, outPort: 0, inPort: 1 },
    ];
  });
  return new Topology({ shape: "ring", directed: !twoWay, uids, channels });
}

/** Each node numbers its ports in the order that its links have in `links`. */
export function graph(uids: readonly number[], links: readonly Link[], directed: boolean): Topology {
  const outDegrees = times(uids.length, () => 0);
  const inDegrees = times(uids.length, () => 0);
  const channels: Channel[] = [];
  for (const [from, to] of links) {
    channels.push({ from, to, outPort: outDegrees[from]++, inPort: inDegrees[to]++ });
    if (!directed)
      channels.push({ from: to, to: from, outPort: outDegrees[to]++, inPort: inDegrees[from]++ });
  }
  return new Topology({ shape: "graph", directed, uids, channels });
}

/** The order of links that makes ports follow the neighbours' indices. */
export function inPortOrder(links: readonly Link[], directed: boolean): Link[] {
  return links
    .map(([from, to]): Link => (directed || from < to ? [from, to] : [to, from]))
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

export function uidsUpTo(n: number): number[] {
  return times(n, (index) => index + 1);
}

/** Adds a channel from each node to itself, after all the others and on the port after the node's last. */
export function withSelfChannels(network: Topology): Topology {
  const { channels, incoming, outgoing } = network;
  const own = times(network.n, (node) => ({
    from: node,
    to: node,
    outPort: outgoing[node].length,
    inPort: incoming[node].length,
  }));
  return network.with({ channels: [...channels, ...own] });
}

/** One channel for each link. */
export function linksOf({ channels, wiring }: Topology): Channel[] {
  return channels.filter((_, index) => wiring.directed || index % 2 === 0);
}

/** Gives each link its weight. The weights are in the order of `linksOf`. */
export function withWeights(network: Topology, weights: readonly (number | undefined)[]): Topology {
  if (weights[0] === undefined) return network;
  const weightOf = (channel: number) => weights[network.wiring.directed ? channel : channel >> 1];
  return network.with({
    channels: network.channels.map((channel, i) => ({ ...channel, weight: weightOf(i) })),
  });
}

export function allPairs(n: number): Link[] {
  return range(n).flatMap((from) => times(n - from - 1, (i): Link => [from, from + i + 1]));
}
