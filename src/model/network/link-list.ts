import { UserError } from "../base/errors.ts";
import { counted } from "../base/words.ts";
import { graph, inPortOrder, type Link, linksOf, ring, withWeights } from "./build.ts";
import { type FamilyName, isDirected } from "./families.ts";
import type { Topology } from "./network.ts";

/** A uid where it was written. Links on the command line have no line. */
interface Mention {
  readonly uid: number;
  readonly line?: number;
}

export interface WrittenLink {
  readonly from: number;
  readonly to: number;
  /** A pair is two cells of a table, which do not say whether they have a direction. */
  readonly kind: "edge" | "arc" | "pair";
  /** The weight, or a string that says why it cannot be read. That matters only to a spec that knows weights. */
  readonly weight?: number | string;
  readonly line?: number;
}

/** A network as it was written, by uid. It is plain data, so that a file is read once for all threads. */
export interface LinkList {
  readonly links: readonly WrittenLink[];
  /** Nodes that are named on their own. */
  readonly nodes: readonly Mention[];
  readonly names?: Names;
  /** The file has no uids, so its nodes were numbered from 1. */
  readonly numbered?: boolean;
  /** What of the file was left out. */
  readonly note?: string;
}

/** What a file calls its nodes, by uid. */
export type Names = Readonly<Record<number, string | undefined>>;

export function userErrorAt({ line }: { readonly line?: number }, cause: string): UserError {
  return new UserError(line === undefined ? cause : `line ${line}: ${cause}`);
}

/** Puts a file's name or a line in front of the mistakes that `read` finds. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${place}: ${error.message}`) : error;
  }
}

/** Each uid, with the first link that has it, or else its own line. */
export function mentionsOf({ links, nodes }: LinkList): Map<number, Mention> {
  const mentions = new Map<number, Mention>();
  const note = (uid: number, line?: number) => mentions.has(uid) || mentions.set(uid, { uid, line });
  for (const { from, to, line } of links) for (const uid of [from, to]) note(uid, line);
  for (const { uid, line } of nodes) note(uid, line);
  return mentions;
}

/** A node as its file knows it, so that a message can be followed up there. */
function nameOfNode(uid: number, { names, numbered }: LinkList): string {
  const name = names?.[uid];
  if (name === undefined) return String(uid);
  return numbered ? name : `${uid} (${name})`;
}

function nameOfLink({ from, to, kind }: WrittenLink, list: LinkList): string {
  return `${nameOfNode(from, list)}${kind === "arc" ? ">" : "-"}${nameOfNode(to, list)}`;
}

/** What a spec asks of a network that is given to it. */
export interface Needs {
  readonly family?: FamilyName;
  /** Whether `--family` named it, which settles what a pair means. */
  readonly named?: boolean;
  readonly weights?: boolean;
}

/** For each uid, in ascending order, the uids that it sends to. */
type Senders = Map<number, Set<number>>;

/** The network that the links make, as a member of the family. A link given twice is one link. */
export function assemble(written: LinkList, needs: Needs): Topology {
  const list = { ...written, links: withPairsSettled(written, needs) };
  const { links, names } = list;
  const mentions = mentionsOf(list);
  const loop = links.find(({ from, to }) => from === to);
  if (loop) throw userErrorAt(loop, `the graph links node ${nameOfNode(loop.from, list)} to itself`);
  const uids = [...mentions.keys()].sort((a, b) => a - b);
  const senders = sendersOf(uids, links);
  const { family } = needs;
  const undirected = family !== undefined && !isDirected(family);
  const oneWay = undirected && links.find(({ from, to }) => !senders.get(to)?.has(from));
  if (oneWay) {
    const cause = `the arc ${nameOfLink(oneWay, list)} has no arc back, but ${family} are undirected`;
    throw userErrorAt(oneWay, cause + otherwise(needs, "digraphs"));
  }
  const directed = !undirected && links.some(({ kind }) => kind === "arc");
  let network = graphOf(uids, senders, directed);
  checkConnected(network, mentions, list);
  if (family === "trees") checkAcyclic(list, needs);
  const lacking =
    family === "complete graphs" ? uids.find((uid) => senders.get(uid)?.size !== uids.length - 1) : undefined;
  if (lacking !== undefined) {
    throw userErrorAt(
      mentions.get(lacking) as Mention,
      `node ${nameOfNode(lacking, list)} is not linked to every other, so this is not a complete graph${otherwise(needs, "graphs")}`,
    );
  }
  if (family?.endsWith("rings")) network = ring(ringOrder(uids, list, needs), undirected);
  if (names) network = network.with({ names: network.uids.map((uid) => names[uid] ?? "") });
  return needs.weights ? withWrittenWeights(network, list) : network;
}

function otherwise({ named }: Needs, family: FamilyName): string {
  return named ? "" : `. To run the spec on it anyway, add --family ${family}`;
}

function withPairsSettled(list: LinkList, { family, named }: Needs): WrittenLink[] {
  const { links } = list;
  if (family === "digraphs" && !named) {
    const pairs = new Set(links.map(({ from, to }) => `${from} ${to}`));
    const open = links.find(
      ({ from, to, kind }) => kind === "pair" && from !== to && !pairs.has(`${to} ${from}`),
    );
    if (open) {
      const [from, to] = [open.from, open.to].map((uid) => nameOfNode(uid, list));
      const fix = "Add --family graphs for edges, or --family digraphs for arcs";
      throw userErrorAt(open, `this could be the edge ${from}-${to} or the arc ${from}>${to}. ${fix}`);
    }
  }
  const kind = family === "digraphs" ? "arc" : "edge";
  return links.map((link) => (link.kind === "pair" ? { ...link, kind } : link));
}

function sendersOf(uids: readonly number[], links: readonly WrittenLink[]): Senders {
  const senders: Senders = new Map(uids.map((uid) => [uid, new Set()]));
  for (const { from, to, kind } of links) {
    senders.get(from)?.add(to);
    if (kind === "edge") senders.get(to)?.add(from);
  }
  return senders;
}

function graphOf(uids: readonly number[], senders: Senders, directed: boolean): Topology {
  const indexOf = new Map(uids.map((uid, index) => [uid, index]));
  const links = [...senders.values()]
    .flatMap((receivers, from) => [...receivers].map((to): Link => [from, indexOf.get(to) as number]))
    .filter(([from, to]) => directed || from < to);
  return graph(uids, inPortOrder(links, directed), directed);
}

function checkConnected(network: Topology, mentions: ReadonlyMap<number, Mention>, list: LinkList): void {
  const gap = network.unreachablePair();
  if (gap === undefined) return;
  const [from, to] = gap.map((node) => network.uids[node]);
  const connected = network.wiring.directed ? "strongly connected" : "connected";
  throw userErrorAt(
    mentions.get(Math.max(from, to)) as Mention,
    `the graph is not ${connected}: node ${nameOfNode(from, list)} cannot reach node ${nameOfNode(to, list)}`,
  );
}

/** The first link between each two nodes, whatever its direction. */
function distinct(links: readonly WrittenLink[]): WrittenLink[] {
  const seen = new Set<string>();
  return links.filter(({ from, to }) => !seen.has(edgeKey(from, to)) && seen.add(edgeKey(from, to)));
}

function edgeKey(a: number, b: number): string {
  return a < b ? `${a} ${b}` : `${b} ${a}`;
}

function checkAcyclic(list: LinkList, needs: Needs): void {
  const parents = new Map<number, number>();
  const rootOf = (uid: number): number => {
    let root = uid;
    while (parents.has(root)) root = parents.get(root) as number;
    return root;
  };
  for (const link of distinct(list.links)) {
    const [from, to] = [rootOf(link.from), rootOf(link.to)];
    if (from === to) {
      const cause = `the link ${nameOfLink(link, list)} closes a cycle, so this is not a tree`;
      throw userErrorAt(link, cause + otherwise(needs, "graphs"));
    }
    parents.set(to, from);
  }
}

/** The uids of a connected network in sending order, from its first link on. */
function ringOrder(uids: readonly number[], list: LinkList, needs: Needs): readonly number[] {
  const { links } = list;
  if (uids.length <= 2) return uids;
  const notARing = (link: WrittenLink, uid: number, degree: number) =>
    userErrorAt(
      link,
      `node ${nameOfNode(uid, list)} has ${counted(degree, "neighbour")}, so this is not a ring` +
        otherwise(needs, links.some(({ kind }) => kind === "arc") ? "digraphs" : "graphs"),
    );
  const around = new Map(uids.map((uid): [number, WrittenLink[]] => [uid, []]));
  for (const link of distinct(links)) for (const uid of [link.from, link.to]) around.get(uid)?.push(link);
  for (const [uid, own] of around) if (own.length > 2) throw notARing(own[2], uid, own.length);
  for (const [uid, own] of around) if (own.length < 2) throw notARing(own[0], uid, own.length);
  const order = [links[0].from, links[0].to];
  while (order.length < uids.length) {
    const [previous, last] = order.slice(-2);
    const ends = around.get(last)?.map(({ from, to }) => (from === last ? to : from)) as number[];
    order.push(ends[0] === previous ? ends[1] : ends[0]);
  }
  if (isDirected(needs.family as FamilyName)) checkOneWay(order, list);
  return order;
}

/** A one-way ring and its mirror image are different instances, so the links must agree on which is meant. */
function checkOneWay(order: readonly number[], list: LinkList): void {
  const { links } = list;
  const next = new Map(order.map((uid, place) => [uid, order[(place + 1) % order.length]]));
  const against = links.find(({ from, to }) => next.get(from) !== to);
  if (against === undefined) return;
  throw userErrorAt(
    against,
    `${nameOfLink(against, list)} runs against ${nameOfLink(links[0], list)}, so the direction of this one-way ring is ` +
      "unclear. Write each link once with its sender first, or use --ring",
  );
}

function withWrittenWeights(network: Topology, list: LinkList): Topology {
  const { links } = list;
  if (links.every(({ weight }) => weight === undefined)) return network;
  const { directed, shape, uids } = network.wiring;
  const weights = new Map<string, number>();
  for (const link of links) {
    const { from, to, weight } = link;
    if (typeof weight !== "number")
      throw userErrorAt(link, weight ?? `${nameOfLink(link, list)} has no weight, though other links do`);
    // Only in a ring of two can the way back be a link of its own, with another weight.
    const ownWayBack = shape === "ring" && uids.length === 2 && links.some((other) => other.from === to);
    const bothWays = !ownWayBack && (!directed || link.kind === "edge");
    for (const key of bothWays ? [`${from} ${to}`, `${to} ${from}`] : [`${from} ${to}`]) {
      const earlier: number = weights.get(key) ?? weight;
      if (earlier !== weight)
        throw userErrorAt(
          link,
          `${nameOfLink(link, list)} has the weight ${weight} here, and ${earlier} earlier`,
        );
      weights.set(key, weight);
    }
  }
  return withWeights(
    network,
    linksOf(network).map(({ from, to }) => weights.get(`${uids[from]} ${uids[to]}`)),
  );
}
