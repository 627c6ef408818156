// Yo-Yo seen from above: one step is a whole iteration, values down and votes up. Nodes are named by uid.
import { type Machine, machine } from "ringleader";
import type { Role } from "./automaton.ts";

/**
 * Each way of pruning keeps one in-link for each value that a node receives. They differ in when a node retires:
 * - lazy: if it began the iteration as a sink with one in-link;
 * - eager: as soon as it has only one in-link left, in the same wave of votes;
 * - repaired: as eager, and a NO that comes on a pruned link is disregarded.
 */
export type Pruning = "none" | "lazy" | "eager" | "repaired";

export type Link = readonly [from: number, to: number];

export type State = {
  readonly links: readonly Link[];
  readonly retired: readonly number[];
  /** The nodes with no in-link that have not retired. The leader is the last of them. */
  readonly sources: readonly number[];
  /** How many sources there were at first, and after each iteration. */
  readonly counts: readonly number[];
};

/** Of the links that brought one value, those that may be the one to stay. */
type Keep = (links: Link[]) => Link[];

export const keepAny: Keep = (links) => links;
export const keepSmallest: Keep = (links) => [links.reduce((a, b) => (b[0] < a[0] ? b : a))];

/** A node with in-links, as the values on their way down leave it. */
type Voter = {
  readonly uid: number;
  readonly isSink: boolean;
  readonly inLinks: Link[];
  /** The in-links that brought the smallest value. */
  readonly winners: Link[];
  /** Each set of in-links that pruning may leave it. */
  readonly choices: Link[][];
};

/** What the votes so far have done: the links that stay, already flipped, and who has heard a NO or retired. */
type Wave = {
  readonly links: readonly Link[];
  readonly defeated: readonly number[];
  readonly retired: readonly number[];
};

export function yoyoMachine(pruning: Pruning, keep = keepAny): Machine<State> {
  return machine<State>({
    setUpMessages: ({ channelCount }) => channelCount,
    start({ uids, neighbours }) {
      const links = uids.flatMap((uid, node) => neighbours(node).map((other): Link => [uid, uids[other]]));
      const upwards = links.filter(([from, to]) => from < to);
      return [stateOf(uids.toSorted(ascending), upwards, [], [])];
    },
    *next({ links, retired, sources, counts }) {
      // Without pruning no node can tell that it is over, so an observer stops it.
      if (pruning === "none" ? sources.length === 1 : links.length === 0) return;
      const values = valuesDown(links);
      const nodes = [...values.keys()];
      const voters = nodes
        .filter((uid) => !sources.includes(uid))
        .map((uid) => voterOf(uid, links, values, pruning, keep));
      nodes.sort(ascending);
      for (const wave of votesUp(voters, { links: [], defeated: [], retired }, pruning)) {
        const after = stateOf(nodes, wave.links, wave.retired, counts);
        const left = after.links.map(([from, to]) => `${from}>${to}`).join(" ") || "no link";
        yield [`iteration ${counts.length} leaves ${left}`, after, 2 * links.length];
      }
    },
  });
}

/** The value that each linked node passes on, in an order in which they can. Nodes on or below a cycle get none. */
export function valuesDown(links: readonly Link[]): Map<number, number> {
  const values = new Map<number, number>();
  const waiting = new Map<number, number[]>();
  for (const [from, to] of links) {
    waiting.set(from, waiting.get(from) ?? []);
    waiting.set(to, [...(waiting.get(to) ?? []), from]);
  }
  for (let before = -1; values.size > before; ) {
    before = values.size;
    for (const [uid, senders] of waiting) {
      const received = senders.map((from) => values.get(from));
      if (!received.every((value) => value !== undefined)) continue;
      values.set(uid, received.length > 0 ? Math.min(...received) : uid);
      waiting.delete(uid);
    }
  }
  return values;
}

function voterOf(
  uid: number,
  links: readonly Link[],
  values: Map<number, number>,
  pruning: Pruning,
  keep: Keep,
): Voter {
  const inLinks = links.filter(([, to]) => to === uid);
  const bringing = (value?: number) => inLinks.filter(([from]) => values.get(from) === value);
  const received = [...new Set(inLinks.map(([from]) => values.get(from)))];
  return {
    uid,
    isSink: links.every(([from]) => from !== uid),
    inLinks,
    winners: bringing(values.get(uid)),
    choices: pruning === "none" ? [inLinks] : oneOfEach(received.map((value) => keep(bringing(value)))),
  };
}

/** The last voter goes first. The waves come one at a time, since the search may have to give up on so many. */
function* votesUp(voters: readonly Voter[], wave: Wave, pruning: Pruning): Generator<Wave> {
  if (voters.length === 0) return yield wave;
  const above = voters.slice(0, -1);
  for (const next of vote(voters[above.length], wave, pruning)) yield* votesUp(above, next, pruning);
}

/** Each way in which a node may answer its in-links, once its out-links have answered it. */
function vote({ uid, isSink, inLinks, winners, choices }: Voter, wave: Wave, pruning: Pruning): Wave[] {
  const yes = wave.defeated.includes(uid) ? [] : winners;
  const retires =
    pruning === "lazy"
      ? isSink && inLinks.length === 1
      : pruning !== "none" && choices[0].length === 1 && !wave.links.some((link) => link.includes(uid));
  return (retires ? [[]] : choices).map((kept: Link[]) => {
    const heeded = pruning === "repaired" ? kept : inLinks;
    return {
      links: [...wave.links, ...kept.map((link): Link => (yes.includes(link) ? link : [uid, link[0]]))],
      defeated: [...wave.defeated, ...heeded.filter((link) => !yes.includes(link)).map(([from]) => from)],
      retired: retires ? [...wave.retired, uid] : wave.retired,
    };
  });
}

function oneOfEach(groups: Link[][]): Link[][] {
  return groups.reduce<Link[][]>(
    (all, group) => all.flatMap((some) => group.map((link) => [...some, link])),
    [[]],
  );
}

function stateOf(
  nodes: readonly number[],
  links: readonly Link[],
  retired: readonly number[],
  counts: readonly number[],
): State {
  const sources = nodes.filter((uid) => !retired.includes(uid) && links.every((link) => link[1] !== uid));
  return {
    counts: [...counts, sources.length],
    links: links.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]),
    retired: retired.toSorted(ascending),
    sources,
  };
}

function ascending(a: number, b: number): number {
  return a - b;
}

/** A node with no link has no role. */
export function roleIn({ links }: State, uid: number): Role | undefined {
  const sends = links.some(([from]) => from === uid);
  if (links.some(([, to]) => to === uid)) return sends ? "internal" : "sink";
  return sends ? "source" : undefined;
}
