import { times } from "../base/arrays.ts";
import { UserError } from "../base/errors.ts";
import type { Environment } from "./environment.ts";

/** What a property may know about the network. Nodes are indices from 0 to `n - 1`. */
export interface Network {
  readonly n: number;
  readonly uids: readonly number[];
  readonly minUid: number;
  readonly maxUid: number;
  /** Edges of an undirected network, arcs of a directed one. */
  readonly links: number;
  /** Directed channels: an edge is two. */
  readonly channelCount: number;
  readonly diam: number;
  /** The root's index, where the spec knows `isRoot`. */
  readonly root: number | undefined;
  /** Each node's input, where the spec knows `input`. */
  readonly inputs: readonly unknown[] | undefined;
  distance(from: number, to: number): number;
  /** The largest uid that can reach `node` in so many hops, its own included. */
  maxUidWithin(node: number, hops: number): number;
  neighbour(node: number, outPort: number): number;
  /** The nodes that `node` sends to, by out-port. */
  neighbours(node: number): number[];
  /** The weight of the link on an out-port: 1 unless the spec knows `weights`. */
  weight(node: number, outPort: number): number;
}

export interface Channel {
  readonly from: number;
  readonly to: number;
  readonly outPort: number;
  readonly inPort: number;
  readonly weight?: number;
}

export type Shape = "ring" | "graph";

/** All that defines a network. */
export interface Wiring {
  /** A ring's nodes are in sending order and its ports are fixed. */
  readonly shape: Shape;
  readonly directed: boolean;
  readonly uids: readonly number[];
  readonly channels: readonly Channel[];
  readonly root?: number;
  readonly inputs?: readonly unknown[];
  readonly environment?: Environment;
  /** It comes from a `cluster` without roles. Only its description depends on that. */
  readonly cluster?: true;
  /** By node, in a cluster that has roles. */
  readonly roles?: readonly string[];
  /** By node, what a file calls it, or "". They are for reports: no handler or predicate sees them. */
  readonly names?: readonly string[];
}

/** A network, with the indexes that the engine needs. */
export class Topology implements Network {
  readonly n: number;
  readonly uids: readonly number[];
  readonly minUid: number;
  readonly maxUid: number;
  readonly channels: readonly Channel[];
  /** Channel indices, by node and port. */
  readonly incoming: readonly (readonly number[])[];
  readonly outgoing: readonly (readonly number[])[];
  private readonly distances: (number[] | Uint16Array | undefined)[] = [];
  /** `maxUidWithin` by hops and node, and whether further hops change nothing. */
  private readonly maxUidsByHops: number[][] = [];
  private maxUidsAreFinal = false;
  private knownDiam = -1;

  constructor(readonly wiring: Wiring) {
    this.n = wiring.uids.length;
    this.uids = Object.freeze(wiring.uids);
    this.minUid = Math.min(...wiring.uids);
    this.maxUid = Math.max(...wiring.uids);
    this.channels = wiring.channels;
    const incoming = times<number[]>(this.n, () => []);
    const outgoing = times<number[]>(this.n, () => []);
    this.channels.forEach(({ from, to, outPort, inPort }, index) => {
      outgoing[from][outPort] = index;
      incoming[to][inPort] = index;
    });
    this.incoming = incoming;
    this.outgoing = outgoing;
  }

  get channelCount(): number {
    return this.channels.length;
  }

  get links(): number {
    return this.wiring.directed ? this.channels.length : this.channels.length / 2;
  }

  get root(): number | undefined {
    return this.wiring.root;
  }

  get inputs(): readonly unknown[] | undefined {
    return this.wiring.inputs && Object.freeze(this.wiring.inputs);
  }

  get diam(): number {
    if (this.knownDiam < 0) {
      for (let from = 0; from < this.n; from++) {
        for (const distance of this.distancesFrom(from)) this.knownDiam = Math.max(this.knownDiam, distance);
      }
    }
    return this.knownDiam;
  }

  // These are arrow functions, so that a predicate can destructure them.
  readonly distance = (from: number, to: number): number =>
    this.distancesFrom(this.node(from))[this.node(to)];

  readonly maxUidWithin = (node: number, hops: number): number => {
    const { maxUidsByHops: rows, channels } = this;
    if (!(hops >= 0)) throw new UserError(`maxUidWithin needs a number of hops from 0, not ${hops}`);
    const wanted = Math.min(Math.floor(hops), this.n - 1);
    if (rows.length === 0) rows.push([...this.uids]);
    while (rows.length <= wanted && !this.maxUidsAreFinal) {
      const last = rows[rows.length - 1];
      const row = last.slice();
      for (const { from, to } of channels) if (last[from] > row[to]) row[to] = last[from];
      rows.push(row);
      this.maxUidsAreFinal = row.every((uid, each) => uid === last[each]);
    }
    return rows[Math.min(wanted, rows.length - 1)][this.node(node)];
  };

  readonly neighbour = (node: number, outPort: number): number => this.channelAt(node, outPort).to;

  readonly neighbours = (node: number): number[] =>
    this.outgoing[this.node(node)].map((channel) => this.channels[channel].to);

  readonly weight = (node: number, outPort: number): number => this.channelAt(node, outPort).weight ?? 1;

  with(changes: Partial<Wiring>): Topology {
    return new Topology({ ...this.wiring, ...changes });
  }

  /** Two nodes such that the first cannot reach the second, if there are any. */
  unreachablePair(): [from: number, to: number] | undefined {
    const forward = this.hopsFrom(0, this.outgoing, "to").indexOf(Infinity);
    if (forward >= 0) return [0, forward];
    const backward = this.wiring.directed ? this.hopsFrom(0, this.incoming, "from").indexOf(Infinity) : -1;
    return backward >= 0 ? [backward, 0] : undefined;
  }

  private node(index: number): number {
    if (index >>> 0 === index && index < this.n) return index;
    throw new UserError(
      `there is no node ${index}: the network takes indices from 0 to ${this.n - 1}, not uids`,
    );
  }

  private channelAt(node: number, outPort: number): Channel {
    const channel = this.channels[this.outgoing[this.node(node)][outPort]];
    if (channel === undefined) throw new UserError(`the node at index ${node} has no out-port ${outPort}`);
    return channel;
  }

  private distancesFrom(from: number): number[] | Uint16Array {
    if (this.distances[from] === undefined) {
      const distances = this.hopsFrom(from, this.outgoing, "to");
      // Plain arrays are quicker to make, but those of 5,000 nodes would take 200 MB.
      this.distances[from] = this.n > 500 ? new Uint16Array(distances) : distances;
    }
    return this.distances[from];
  }

  private hopsFrom(source: number, ports: Topology["outgoing"], end: "from" | "to"): number[] {
    const distances = times(this.n, () => Infinity);
    distances[source] = 0;
    const queue = [source];
    for (const node of queue) {
      for (const index of ports[node]) {
        const next = end === "to" ? this.channels[index].to : this.channels[index].from;
        if (distances[next] !== Infinity) continue;
        distances[next] = distances[node] + 1;
        queue.push(next);
      }
    }
    return distances;
  }
}
