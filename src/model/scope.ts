import { times } from "./base/arrays.ts";
import { UserError } from "./base/errors.ts";
import { nodeRange } from "./base/words.ts";
import { allPairs, graph, uidsUpTo } from "./network/build.ts";
import { FAMILIES, type FamilyName } from "./network/families.ts";
import type { UidRange } from "./network/givens.ts";
import type { Topology } from "./network/network.ts";
import { describeRoles, parseGraph } from "./network/notation.ts";
import { refuseUnknownKeys, requireName } from "./validate.ts";
import { isRecord, showKind } from "./value/show.ts";

interface ScopeOptions {
  readonly maxNodes: number;
  /** 1 by default. */
  readonly minNodes?: number;
  /** For an algorithm that computes with uids: every arrangement from this range, and no others. */
  readonly uids?: UidRange;
}

export interface Scope {
  readonly family: FamilyName;
  readonly minNodes: number;
  readonly maxNodes: number;
  readonly uids?: UidRange;
  /** The networks that take the place of the whole family. */
  readonly given?: GivenNetworks;
  /** Marks a cluster. It has each node's role, if they have roles. */
  readonly cluster?: { readonly roles?: readonly string[] };
}

export interface GivenNetworks {
  readonly name: string;
  /** `guard` wraps the call of the user's function, and not the reading of what it gives. */
  readonly ofSize: (nodes: number, guard?: (call: () => unknown[]) => unknown[]) => readonly Topology[];
  /** What they are made from, so that a checkpoint can tell when it has changed. */
  readonly source: unknown;
}

/** Each network is written as `--graph` takes it. */
type GivenOptions = { readonly name: string; readonly minNodes?: number } & (
  | { readonly networks: readonly string[]; readonly maxNodes?: number }
  | { readonly networks: (nodes: number) => Iterable<string>; readonly maxNodes: number }
);

const MAX_UIDS_IN_RANGE = 1000;

/** Every ring, in every order of uids. Rotations are one instance. */
export function rings(options: ScopeOptions & { readonly twoWay?: boolean }): Scope {
  const { twoWay, ...sizes } = options ?? {};
  if (twoWay !== undefined && typeof twoWay !== "boolean")
    throw new UserError(`twoWay must be true or false, not ${showKind(twoWay)}`);
  return scope(twoWay ? "two-way rings" : "rings", sizes);
}

/** Every connected graph, in every order of uids. */
export function graphs(options: ScopeOptions): Scope {
  return scope("graphs", options);
}

/** Every strongly connected digraph, in every order of uids. */
export function digraphs(options: ScopeOptions): Scope {
  return scope("digraphs", options);
}

/** Every tree, in every order of uids. */
export function trees(options: ScopeOptions): Scope {
  return scope("trees", options);
}

/** The complete graph of each size. */
export function completeGraphs(options: ScopeOptions): Scope {
  return scope("complete graphs", options);
}

/** These networks and no others, exactly as written: a list, or a function from a size to those of that size. */
export function given(options: GivenOptions): Scope {
  refuseUnknownKeys(options, ["name", "networks", "minNodes", "maxNodes"], "given()");
  const { name, networks, ...sizes } = options;
  requireName(name, "a scope from given()");
  const parse = (text: unknown) => networkFrom(text, `a network of ${name}`);
  const list = (texts: unknown) => {
    if (typeof texts === "object" && texts !== null && Symbol.iterator in texts)
      return [...(texts as Iterable<unknown>)];
    throw new UserError(
      `the networks of ${name} must be a list, such as ["1-2 2-3"], not ${showKind(texts)}`,
    );
  };
  if (typeof networks === "function") {
    const ofSize = (nodes: number, guard = (call: () => unknown[]) => call()) =>
      guard(() => list(networks(nodes))).map(parse);
    return { ...scope("graphs", sizes as ScopeOptions), given: { name, ofSize, source: networks } };
  }
  const all = list(networks).map(parse);
  if (all.length === 0) throw new UserError(`${name} has no networks`);
  const counts = all.map(({ n }) => n).sort((a, b) => a - b);
  const { minNodes = counts[0], maxNodes = counts[counts.length - 1] } = sizes;
  const ofSize = (nodes: number) => all.filter(({ n }) => n === nodes);
  return {
    ...scope("graphs", { minNodes, maxNodes }),
    given: { name, ofSize, source: all.map(({ wiring }) => wiring) },
  };
}

export function networkFrom(text: unknown, what: string): Topology {
  if (typeof text === "string") return parseGraph(text);
  throw new UserError(`${what} must be a string of links, such as "1-2 2-3", not ${showKind(text)}`);
}

function scope(family: FamilyName, options: ScopeOptions): Scope {
  refuseUnknownKeys(options, ["maxNodes", "minNodes", "uids"], `a scope of ${family}`);
  const { maxNodes, minNodes = 1, uids } = options;
  if (!Number.isInteger(maxNodes))
    throw new UserError(`maxNodes must be a whole number, not ${showKind(maxNodes)}`);
  if (!Number.isInteger(minNodes) || minNodes < 1) {
    throw new UserError(`minNodes must be a whole number from 1, not ${showKind(minNodes)}`);
  }
  if (uids === undefined) return { family, minNodes, maxNodes };
  if (
    !Number.isInteger(uids?.from) ||
    !Number.isInteger(uids.to) ||
    uids.to - uids.from >= MAX_UIDS_IN_RANGE
  ) {
    throw new UserError(`uids must be { from, to }: a range of up to ${MAX_UIDS_IN_RANGE} whole numbers`);
  }
  return { family, minNodes, maxNodes, uids: { from: uids.from, to: uids.to } };
}

export function checkScope(value: unknown): void {
  const { family, minNodes, maxNodes } = Object(value);
  if (
    value === undefined ||
    (Object.hasOwn(FAMILIES, family) && [minNodes, maxNodes].every(Number.isInteger))
  )
    return;
  throw new UserError(
    `a scope comes from rings(), graphs(), digraphs(), trees(), completeGraphs(), cluster() or given(), but this is ${showKind(value)}`,
  );
}

export function describeScope({ family, minNodes, maxNodes, uids, given, cluster }: Scope): string {
  if (cluster?.roles) return describeRoles(cluster.roles);
  if (cluster && minNodes === maxNodes) return `a cluster of ${nodeRange(minNodes, maxNodes)}`;
  const name = given?.name ?? (family === "rings" ? "one-way rings" : family);
  return `${name} of ${nodeRange(minNodes, maxNodes)}${uids ? `, uids from ${uids.from} to ${uids.to}` : ""}`;
}

/** A cluster of this size has 200,000 links, which is about the most that any network may have. */
const MAX_CLUSTER = 632;

/** Clusters are remembered by their roles, so that properties that name equal clusters share one search. */
const clusters = new Map<string, GivenNetworks>();

/** One complete graph with uids 1..n: so many nodes, or so many of each role, in the order of the keys. */
export function cluster(size: number | Readonly<Record<string, number>>): Scope {
  const counts = isRecord(size) ? Object.entries(size) : [["", size] as const];
  const nodes = counts.reduce((sum, [, count]) => sum + Number(count), 0);
  const areCounts = counts.every(([, count]) => Number.isInteger(count) && Number(count) >= 0);
  if (!areCounts || nodes < 1 || nodes > MAX_CLUSTER) {
    throw new UserError(
      `cluster() takes a number of nodes from 1 to ${MAX_CLUSTER}, or the number in each role, as in { client: 1, server: 3 }`,
    );
  }
  const roles = isRecord(size)
    ? counts.flatMap(([role, count]) => times(Number(count), () => role))
    : undefined;
  const key = JSON.stringify(roles ?? null);
  const given = clusters.get(key) ?? {
    name: "clusters",
    source: key,
    ofSize: (n: number) => completeGraphOf(n, roles),
  };
  clusters.set(key, given);
  return { family: "complete graphs", minNodes: nodes, maxNodes: nodes, given, cluster: { roles } };
}

function completeGraphOf(n: number, roles: readonly string[] | undefined): Topology[] {
  if (n > MAX_CLUSTER || (roles && n !== roles.length)) return [];
  const network = graph(uidsUpTo(n), allPairs(n), false);
  return [network.with(roles ? { roles } : { cluster: true })];
}
