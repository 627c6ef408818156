import { range } from "../../model/base/arrays.ts";
import { ranksOf } from "../../model/base/combinatorics.ts";
import { graph, inPortOrder, type Link, linksOf, ring, withWeights } from "../../model/network/build.ts";
import type { Channel, Topology } from "../../model/network/network.ts";
import { flippedNodes, renumberPorts, withFlips } from "../../model/network/relabel.ts";

export const GONE = -1;

/** A change to a network. Whatever it does not mention is kept, the order of ports included. */
interface Edit {
  /** For each node: itself, a surviving node that takes over its links, or `GONE`. */
  readonly into?: readonly number[];
  readonly uids?: readonly number[];
  /** The links to remove, as indices into `linksOf`. */
  readonly withoutLinks?: ReadonlySet<number>;
  /** Nodes whose ports go back to following their neighbours' uids. */
  readonly plainPorts?: ReadonlySet<number>;
}

export interface Reshaped {
  readonly network: Topology;
  /** The new index of each old node, or of the one that took over from it. */
  readonly nodes: readonly number[];
}

/** Applies an edit, unless the result would be disconnected or lose its root. A ring closes over its missing nodes. */
export function reshape(old: Topology, edit: Edit): Reshaped | undefined {
  const { into = range(old.n), uids = old.uids } = edit;
  const isRing = old.wiring.shape === "ring";
  let kept = range(old.n).filter((node) => into[node] === node);
  // The same order as in a scope's instances: a ring starts at its smallest uid, and a graph is sorted.
  const sorted = kept.toSorted((a, b) => uids[a] - uids[b]);
  const first = kept.indexOf(sorted[0]);
  kept = isRing ? [...kept.slice(first), ...kept.slice(0, first)] : sorted;
  const indexOf = new Map(kept.map((node, index) => [node, index]));
  const nodes = into.map((heir) => indexOf.get(heir) ?? GONE);
  const root = old.root === undefined ? undefined : nodes[old.root];
  if (kept.length === 0 || root === GONE) return undefined;
  const newUids = kept.map((node) => uids[node]);
  const wired = isRing ? rewireRing(old, kept, newUids) : rewireGraph(old, edit, nodes, kept, newUids);
  if (wired.unreachablePair()) return undefined;
  const { inputs, names, cluster } = old.wiring;
  const givens = {
    ...(root !== undefined && { root }),
    ...(old.wiring.environment && { environment: old.wiring.environment }),
    ...(cluster && { cluster }),
    ...(inputs && { inputs: kept.map((node) => inputs[node]) }),
    ...(names && { names: kept.map((node) => names[node]) }),
  };
  return { network: wired.with(givens), nodes };
}

function rewireRing(old: Topology, kept: readonly number[], uids: number[]): Topology {
  const links = linksOf(old);
  const flipped = new Set(flippedNodes(old.wiring));
  const turned = withFlips(
    ring(uids, !old.wiring.directed),
    range(kept.length).filter((node) => flipped.has(kept[node])),
  );
  return withWeights(
    turned,
    kept.map((node) => links[node].weight),
  );
}

function rewireGraph(
  old: Topology,
  edit: Edit,
  nodes: readonly number[],
  kept: readonly number[],
  uids: number[],
): Topology {
  const { directed } = old.wiring;
  const key = (from: number, to: number) => from * uids.length + to;
  const isOriginal = ({ from, to }: Channel) => kept[nodes[from]] === from && kept[nodes[to]] === to;
  /** The old channel behind each new one. */
  const origins = new Map<number, Channel>();
  old.channels.forEach((channel, index) => {
    const [from, to] = [nodes[channel.from], nodes[channel.to]];
    if (from === GONE || to === GONE || from === to || edit.withoutLinks?.has(directed ? index : index >> 1))
      return;
    if (isOriginal(channel) || !origins.has(key(from, to))) origins.set(key(from, to), channel);
  });
  const arcs = [...origins.values()].map(({ from, to }): Link => [nodes[from], nodes[to]]);
  const links = inPortOrder(
    arcs.filter(([from, to]) => directed || from < to),
    directed,
  );
  const originOf = (from: number, to: number) => origins.get(key(from, to)) as Channel;
  const plain = withWeights(
    graph(uids, links, directed),
    links.map(([from, to]) => originOf(from, to).weight),
  );
  const ordersOf = (lists: Topology["outgoing"], port: "inPort" | "outPort") =>
    lists.map((channels, node) => {
      const oldPorts = channels.map(
        (index) => originOf(plain.channels[index].from, plain.channels[index].to)[port],
      );
      return edit.plainPorts?.has(kept[node]) ? range(channels.length) : ranksOf(oldPorts);
    });
  return renumberPorts(plain, [
    ...ordersOf(plain.outgoing, "outPort"),
    ...ordersOf(plain.incoming, "inPort"),
  ]);
}

/** The nodes of a graph whose ports do not follow their neighbours' uids. */
export function nodesWithMixedPorts({ n, uids, channels, incoming, outgoing, wiring }: Topology): number[] {
  const isMixed = (ports: readonly number[], end: "from" | "to") =>
    ports.some(
      (index, port) => port > 0 && uids[channels[index][end]] < uids[channels[ports[port - 1]][end]],
    );
  if (wiring.shape === "ring") return [];
  return range(n).filter((node) => isMixed(outgoing[node], "to") || isMixed(incoming[node], "from"));
}
