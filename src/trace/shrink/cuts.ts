import type { Arbitrary } from "fast-check";
import { type Renumbering, type ReplayStep, renumbered } from "../../engine/systems/action.ts";
import { NO_NODE } from "../../engine/systems/system.ts";
import { range } from "../../model/base/arrays.ts";
import { ranksOf } from "../../model/base/combinatorics.ts";
import { linksOf, withWeights } from "../../model/network/build.ts";
import type { Givens } from "../../model/network/givens.ts";
import type { Topology } from "../../model/network/network.ts";
import { UID_MAPS } from "../../model/network/relabel.ts";
import { encode } from "../../model/value/encode.ts";
import { GONE, nodesWithMixedPorts, type Reshaped, reshape } from "./reshape.ts";

// The ways to make a network smaller or plainer. Each keeps it in its family: a ring closes up, a contracted tree
// is a tree, and whatever falls apart is left out.

/** A cut is made only when its turn comes, since the first to succeed makes the rest pointless. */
export type Cut = () => Reshaped | undefined;

/** Splits the items into consecutive blocks of this size. */
export function blocks<T>(items: readonly T[], size: number): T[][] {
  return range(Math.ceil(items.length / size)).map((block) => items.slice(block * size, (block + 1) * size));
}

export function nodeCuts(network: Topology, size: number): Cut[] {
  const removing =
    (doomed: readonly number[], heirOf: (node: number) => number): Cut =>
    () => {
      const into = range(network.n);
      for (const node of doomed) into[node] = heirOf(node);
      return reshape(network, { into });
    };
  if (network.wiring.shape === "ring") {
    const everyOther = size > 1 && size * 2 >= network.n - 1 ? [range(size).map((i) => 2 * i + 1)] : [];
    const doomed = [
      ...blocks(range(network.n), size),
      ...everyOther.filter((nodes) => nodes[size - 1] < network.n),
    ];
    return doomed.map((nodes) => removing(nodes, () => GONE));
  }
  return blocks(inWalkOrder(network).reverse(), size).flatMap((doomed) => {
    const contractions =
      size === 1
        ? adjacent(network, doomed[0]).map((heir) => removing(doomed, () => heir))
        : [() => reshape(network, { into: nearestSurvivors(network, new Set(doomed)) })];
    return [removing(doomed, () => GONE), ...contractions];
  });
}

/** Nodes go, and the later ones take over their uids, so that what is left is the cluster of that size. */
export function clusterCuts(network: Topology, size: number): Cut[] {
  return blocks(range(network.n).reverse(), size).map((doomed) => () => {
    const into = range(network.n).map((node) => (doomed.includes(node) ? GONE : node));
    const uids = into.map((_, node) => network.uids[node - doomed.filter((gone) => gone < node).length]);
    return reshape(network, { into, uids });
  });
}

export function linkCuts(network: Topology, size: number): Cut[] {
  if (network.wiring.shape === "ring") return [];
  return blocks(range(network.links), size).map(
    (links) => () => reshape(network, { withoutLinks: new Set(links) }),
  );
}

/** Cuts that make the labels plainer: toward ports in uid order, uids 1..n, and the first weight and input. */
export function labelCuts(network: Topology, givens: Givens): Cut[] {
  const mixed = nodesWithMixedPorts(network);
  const portSets = mixed.length > 1 ? [mixed, ...blocks(mixed, 1)] : blocks(mixed, 1);
  return [
    ...portSets.map((nodes) => () => reshape(network, { plainPorts: new Set(nodes) })),
    ...plainerUids(network.uids, givens).map((uids) => () => reshape(network, { uids })),
    ...plainerGivens(network, givens).map((make) => () => ({ network: make(), nodes: range(network.n) })),
  ];
}

/** Cuts to a simpler input. A failure may need equal inputs, so nodes that share one also change it together. */
export function* inputCuts(network: Topology, arbitrary: Arbitrary<unknown>): Generator<Cut> {
  const { inputs = [] } = network;
  const nodes = range(network.n);
  const texts = inputs.map((input) => encode(input, "input", true));
  for (const node of range(inputs.length)) {
    const equals = nodes.filter((other) => texts[other] === texts[node]);
    for (const group of equals.length > 1 && equals[0] === node ? [equals, [node]] : [[node]]) {
      for (const { value } of arbitrary.shrink(inputs[node], undefined)) {
        if (encode(value, "input", true) === texts[node]) continue;
        const simpler = inputs.map((input, other) => (group.includes(other) ? value : input));
        yield () => ({ network: network.with({ inputs: simpler }), nodes });
      }
    }
  }
}

/** How far the ports and uids are from the plainest ones, which cost zero. */
export function labelCost(network: Topology, givens: Givens): number {
  return nodesWithMixedPorts(network).length + Math.sign(uidCost(network.uids, givens));
}

function uidCost(uids: readonly number[], givens: Givens): number {
  const first = givens.uids?.from ?? 1;
  const isPlain = ranksOf(uids).every((rank, node) => uids[node] === first + rank);
  return isPlain ? 0 : uids.reduce((sum, uid) => sum + uid - Math.min(first, 0), 1);
}

function plainerUids(uids: readonly number[], givens: Givens): number[][] {
  const first = givens.uids?.from ?? 1;
  const ranks = ranksOf(uids);
  const sorted = uids.toSorted((a, b) => a - b);
  const maps = [(rank: number) => first + rank - 1, ...(givens.uids ? [] : UID_MAPS)];
  const lowered = sorted.flatMap((uid, rank) => {
    const floor = rank === 0 ? first : sorted[rank - 1] + 1;
    if (uid <= floor) return [];
    const targets = [floor, 9, 10, Math.floor((floor + uid) / 2)].filter((to) => to >= floor && to < uid);
    return [...new Set(targets)].map((to) => uids.map((each) => (each === uid ? to : each)));
  });
  const cost = uidCost(uids, givens);
  const whole = maps.map((map) => ranks.map((rank) => map(rank + 1)));
  return [...whole.filter((candidate) => uidCost(candidate, givens) < cost), ...lowered];
}

function plainerGivens(network: Topology, { weights, inputs }: Givens): (() => Topology)[] {
  const own = linksOf(network).map(({ weight }) => weight);
  const links = range(own.length).filter((link) => weights && own[link] !== weights[0]);
  const text = (input: unknown) => encode(input, "input");
  const nodes = range(network.n).filter((node) => inputs && text(network.inputs?.[node]) !== text(inputs[0]));
  return [
    ...links.map((link) => () => withWeights(network, own.with(link, weights?.[0]))),
    ...nodes.map((node) => () => network.with({ inputs: network.inputs?.with(node, inputs?.[0]) })),
  ];
}

function adjacent(network: Topology, node: number): number[] {
  const senders = network.incoming[node].map((channel) => network.channels[channel].from);
  return [...new Set([...network.neighbours(node), ...senders])];
}

/** The nodes in depth-first order, so that a block of them is a connected piece. */
function inWalkOrder(network: Topology): number[] {
  const seen = new Set<number>();
  for (const stack = [0]; stack.length > 0; ) {
    const node = stack.pop() as number;
    if (!seen.has(node)) stack.push(...network.neighbours(node));
    seen.add(node);
  }
  return [...seen];
}

function nearestSurvivors(network: Topology, doomed: ReadonlySet<number>): number[] {
  const into = range(network.n).map((node) => (doomed.has(node) ? GONE : node));
  const queue = into.filter((node) => node !== GONE);
  for (const node of queue) {
    for (const next of adjacent(network, node)) {
      if (into[next] !== GONE) continue;
      into[next] = into[node];
      queue.push(next);
    }
  }
  return into;
}

/** The same steps on a reshaped network, as far as they still mean something there. */
export function carryOver(steps: readonly ReplayStep[], old: Topology, reshaped: Reshaped): ReplayStep[] {
  const to = renumberingOf(old, reshaped);
  return steps.flatMap((step) => {
    const action = renumbered(step.action, to);
    const outcomes = [...step.outcomes].flatMap(([node, outcome]): [number, number][] => {
      const heir = node === NO_NODE ? node : to.node(node);
      return heir === undefined ? [] : [[heir, outcome]];
    });
    return action ? [{ action, outcomes: new Map(outcomes) }] : [];
  });
}

function renumberingOf(old: Topology, { network, nodes }: Reshaped): Renumbering {
  const byEnds = new Map(network.channels.map(({ from, to }, index) => [from * network.n + to, index]));
  const channels = old.channels.map(({ from, to, inPort }) => {
    if (nodes[to] === GONE) return undefined;
    if (old.wiring.shape === "ring") return network.incoming[nodes[to]][inPort];
    return nodes[from] === GONE ? undefined : byEnds.get(nodes[from] * network.n + nodes[to]);
  });
  return {
    node: (node) => (nodes[node] === GONE ? undefined : nodes[node]),
    // The nodes' channels to themselves are numbered after the others.
    channel: (channel) => {
      const own = nodes[channel - channels.length];
      return own === undefined ? channels[channel] : own === GONE ? undefined : network.channelCount + own;
    },
  };
}
