import { UserError } from "../base/errors.ts";
import { counted, grouped, listed } from "../base/words.ts";
import { ring } from "./build.ts";
import { assemble, type LinkList, mentionsOf, type Needs } from "./link-list.ts";
import type { Topology, Wiring } from "./network.ts";
import { flippedNodes } from "./relabel.ts";

export const MAX_NODES = 5000;
export const MAX_LINKS = 200_000;

/** "3,1,2": uids in sending order. */
export function parseRing(text: string, twoWay: boolean, mayRepeat = false): Topology {
  const uids = text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(parseUid);
  checkSize(uids.length, uids.length);
  const repeated = uids.find((uid, index) => uids.indexOf(uid) !== index);
  if (repeated !== undefined && !mayRepeat) throw new UserError(`the ring has uid ${repeated} twice`);
  return ring(uids, twoWay);
}

/** "1-2 2-3" for edges, "1>2 2>1" for arcs, "1" for a lone node. `#` starts a comment. */
export function parseGraph(text: string, needs: Needs = {}): Topology {
  // A link does not run on into the next line, which would hide a missing uid.
  const { links, nodes } = parseLinks(text.replace(/#.*/g, "").replace(/[\r\n]/g, ";"));
  if (nodes.length > 0 && nodes.length + links.length > 1) throw notALink(nodes[0].uid);
  checkSize(mentionsOf({ links, nodes }).size, links.length);
  return assemble({ links, nodes }, needs);
}

export function parseLinks(text: string, line?: number): LinkList {
  const paths = text
    .split(/(->|--|[-–>])/)
    .map((piece) => piece.trim())
    .join("")
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(parsePath);
  return {
    links: paths.flatMap(({ uids, arcs }) =>
      arcs.map((isArc, i) => ({ from: uids[i], to: uids[i + 1], kind: isArc ? "arc" : "edge", line })),
    ),
    nodes: paths.filter(({ uids }) => uids.length === 1).map(({ uids }) => ({ uid: uids[0], line })),
  };
}

export function notALink(uid: number): UserError {
  return new UserError(`${uid} is not a link: write an edge as 1-2 and an arc as 1>2`);
}

function parsePath(word: string): { uids: number[]; arcs: boolean[] } {
  const pieces = word.split(/(->|--|[-–>])/);
  const names = pieces.filter((_, i) => i % 2 === 0);
  if (names.includes("")) throw new UserError(`"${word}" is not a link: it needs a uid at both ends`);
  return {
    uids: names.map(parseUid),
    arcs: pieces.filter((_, i) => i % 2 === 1).map((s) => s.endsWith(">")),
  };
}

export function parseUid(word: string): number {
  if (/^\d{1,15}$/.test(word)) return Number(word);
  throw new UserError(
    `${JSON.stringify(word.slice(0, 40))} is not a uid: uids are whole numbers from 0, of up to 15 digits`,
  );
}

export function checkSize(nodes: number, links: number): void {
  if (nodes === 0) throw new UserError("the network has no nodes");
  if (nodes > MAX_NODES || links > MAX_LINKS) {
    throw new UserError(
      `a network may have ${grouped(MAX_NODES)} nodes and ${grouped(MAX_LINKS)} links at most`,
    );
  }
}

/** What nodes are called: their uids, with letters where those repeat. */
export function namesOf(uids: readonly number[]): string[] {
  const totals = new Map<number, number>();
  const places = uids.map((uid) => totals.set(uid, (totals.get(uid) ?? 0) + 1).get(uid) as number);
  const letter = (place: number) => (place <= 26 ? String.fromCharCode(96 + place) : `#${place}`);
  return uids.map((uid, node) => `${uid}${totals.get(uid) === 1 ? "" : letter(places[node])}`);
}

/** The nodes that a file gave names. */
export function namedNodes({
  uids,
  names = [],
}: Pick<Wiring, "uids" | "names">): { uid: number; name: string }[] {
  return names.flatMap((name, node) => (name ? [{ uid: uids[node], name }] : []));
}

/** A cluster by its size, or any other network as `--ring` or `--graph` takes it, then its root and weights if it has any. */
export function describeNetwork(wiring: Wiring): string {
  const { shape, directed, channels, root } = wiring;
  const nodeNames = namesOf(wiring.uids);
  const uids = shape === "ring" ? wiring.uids : nodeNames;
  const flipped = flippedNodes(wiring).map((node) => nodeNames[node]);
  const links = channels.filter((_, index) => directed || index % 2 === 0);
  const names = links.map(({ from, to }) => `${uids[from]}${directed ? ">" : "-"}${uids[to]}`);
  // Shrinking may cut a cluster's links, and relabelling may change its uids.
  const isComplete = channels.length === uids.length * (uids.length - 1);
  const isCluster = wiring.cluster && isComplete && wiring.uids.every((uid, node) => uid === node + 1);
  const roles = wiring.roles ?? (isCluster ? uids.map(() => "node") : undefined);
  const written =
    shape === "ring" ? `${directed ? "" : "two-way "}ring ${uids}` : `graph ${names.join(" ") || uids[0]}`;
  const parts = [roles ? describeRoles(roles) : written];
  if (flipped.length > 0) parts.push(`turned round at ${flipped.join(" ")}`);
  if (root !== undefined) parts.push(`root ${nodeNames[root]}`);
  if (links[0]?.weight !== undefined) parts.push(`weights ${links.map(({ weight }) => weight)}`);
  return parts.join(", ");
}

/** "a cluster of 3 acceptors and 2 proposers". */
export function describeRoles(roles: readonly string[]): string {
  const counts = [...new Set(roles)].map((role) =>
    counted(roles.filter((each) => each === role).length, role),
  );
  return `a cluster of ${listed(counts)}`;
}
