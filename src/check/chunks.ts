import type { Route } from "../engine/runs/guide.ts";
import type { Schedule } from "../engine/runs/scheduler.ts";
import { range } from "../model/base/arrays.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../model/base/errors.ts";
import { Random, scramble } from "../model/base/random.ts";
import { counted } from "../model/base/words.ts";
import { FAMILIES, type Family } from "../model/network/families.ts";
import { countGivens, repeatsTies, withGivens } from "../model/network/givens.ts";
import type { Topology } from "../model/network/network.ts";
import { MAX_NODES } from "../model/network/notation.ts";
import { FULLY_RELABELLED, relabellings, sameBit, type UidMap } from "../model/network/relabel.ts";
import type { GivenNetworks, Scope } from "../model/scope.ts";
import { guarded } from "../usercode/guard.ts";
import { withTraps } from "../usercode/traps.ts";
import { isScope, type Part } from "./plan.ts";

/** A size is cut into about this many chunks, of at most this many candidates. It never depends on the machine. */
const CHUNK = 512;
/** Where a size is too large to relabel every candidate, about this many are relabelled. */
const SAMPLE = 32;

export type Ports = "sample" | "all" | "none";

/** A stretch of the candidates with so many nodes and links. It is small enough to send anywhere. */
export interface Chunk {
  readonly nodes: number;
  readonly links: number;
  readonly first: number;
  readonly count: number;
  /**
   * If present, the chunk checks other labellings of this many of its candidates, and not the candidates themselves.
   */
  readonly relabels?: number;
  readonly endsSize: boolean;
}

export interface Instance {
  readonly network: Topology;
  readonly relabelled: boolean;
  /** If present, the instance gets one run with this schedule in place of a search. */
  readonly schedule?: Schedule;
  /** Present if that run is guided. */
  readonly route?: Route;
}

/** The smallest and largest number of nodes. The scope is empty if they cross. */
export function sizesOf({ networks }: Part): [min: number, max: number] {
  if (!isScope(networks)) return [networks.n, networks.n];
  const { minNodes, maxNodes, uids, given } = networks;
  if (given) {
    const sizes = givenSizes(networks);
    return [sizes[0] ?? 1, sizes.at(-1) ?? 0];
  }
  return [minNodes, Math.min(maxNodes, uids ? uids.to - uids.from + 1 : Infinity)];
}

/** A ring's ports do not depend on its uids, and what its nodes are given is tried in every order anyway. */
function hasOneRing({ networks, ignoresNames = false }: Part): boolean {
  return ignoresNames && isScope(networks) && !networks.given && networks.family.endsWith("rings");
}

/** The number of candidates of one size, for each number of links. */
function groupsOf(part: Part, nodes: number): { links: number; total: number }[] {
  const { networks, givens } = part;
  if (isScope(networks) && nodes > familyOf(networks).largest) return [{ links: 0, total: Infinity }];
  const groups = isScope(networks)
    ? familyOf(networks).groups(nodes)
    : [{ links: networks.links, candidates: 1 }];
  return groups.map(({ links, candidates }) => ({
    links,
    total: (hasOneRing(part) ? 1 : candidates) * countGivens(givens, nodes, links),
  }));
}

/** The number of candidates of one size, including those that are not connected. */
export function countCandidates(part: Part, nodes: number): number {
  return groupsOf(part, nodes).reduce((sum, { total }) => sum + total, 0);
}

/** The chunks come with fewest nodes first, then fewest links. Throws `LimitReached` at a size too large to number. */
export function* chunksOf(part: Part, ports: Ports): Generator<Chunk> {
  const [min, max] = sizesOf(part);
  // Networks that the user wrote are checked exactly as written.
  const relabelling = isScope(part.networks) && !part.networks.given && !hasOneRing(part) ? ports : "none";
  for (let nodes = min; nodes <= max; nodes++) {
    // Each chunk is held back until the next is known, so that the last of its size can be marked.
    let held: Chunk | undefined;
    for (const chunk of chunksOfSize(part, nodes, relabelling)) {
      if (held) yield held;
      held = chunk;
    }
    if (held) yield { ...held, endsSize: true };
  }
}

function* chunksOfSize(part: Part, nodes: number, ports: Ports): Generator<Chunk> {
  const all = countCandidates(part, nodes);
  const length = Math.min(CHUNK, Math.ceil(all / CHUNK));
  for (const { links, total } of groupsOf(part, nodes)) {
    if (!Number.isSafeInteger(total)) {
      throw new LimitReached(`there are too many instances of ${counted(nodes, "node")} to go through`);
    }
    const stretch = (first: number) => ({
      nodes,
      links,
      first,
      count: Math.min(length, total - first),
      endsSize: false,
    });
    for (let first = 0; first < total; first += length) yield stretch(first);
    if (ports === "none") continue;
    if (nodes > FULLY_RELABELLED && ports === "sample") {
      yield { ...stretch(0), count: total, relabels: Math.ceil((SAMPLE * total) / all) };
    } else {
      for (let first = 0; first < total; first += length) yield { ...stretch(first), relabels: length };
    }
  }
}

/**
 * Builds a chunk's instances. `extraUids` gives the maps of uids that suit this automaton, beside those that every one
 * gets.
 */
export function* instancesOf(
  part: Part,
  chunk: Chunk,
  ports: Ports,
  extraUids: (nodes: number) => readonly UidMap[] = () => [sameBit],
): Generator<Instance> {
  const { networks, givens } = part;
  const { nodes, links, first, count, relabels } = chunk;
  const variants = countGivens(givens, nodes, links);
  const instance = (rank: number) => {
    if (repeatsTies(givens, nodes, links, rank % variants)) return undefined;
    const bare = isScope(networks)
      ? familyOf(networks).candidate(nodes, links, Math.floor(rank / variants))
      : networks;
    return bare && withGivens(bare, givens, rank % variants);
  };
  if (relabels === undefined) {
    for (let rank = first; rank < first + count; rank++) {
      const network = instance(rank);
      if (network) yield { network, relabelled: false };
    }
    return;
  }
  const how = {
    extraUids: givens.uids || part.ignoresNames ? undefined : extraUids(nodes),
    ports: ports === "all" ? ports : "sample",
  } as const;
  for (const rank of spread(chunk, relabels)) {
    const original = instance(rank);
    if (original === undefined) continue;
    for (const network of relabellings(original, how, scramble(nodes, links, rank)))
      yield { network, relabelled: true };
  }
}

/** Each instance of a part, smallest first and with no relabellings. */
export function* instancesIn(part: Part): Generator<Topology> {
  for (const chunk of chunksOf(part, "none"))
    for (const { network } of instancesOf(part, chunk, "none")) yield network;
}

/** One seeded rank from each of `wanted` equal stretches of a chunk, or all its ranks if it has no more. */
function spread({ nodes, links, first, count }: Chunk, wanted: number): number[] {
  if (wanted >= count) return range(count).map((offset) => first + offset);
  const random = new Random(nodes, links);
  const start = (stretch: number) => Math.floor((count / wanted) * stretch);
  return range(wanted).map(
    (stretch) => first + start(stretch) + random.below(start(stretch + 1) - start(stretch)),
  );
}

/** The networks of each `given` scope that have been generated, by size. */
const generated = new WeakMap<GivenNetworks, (readonly Topology[])[]>();

function familyOf(scope: Scope): Family {
  if (scope.given === undefined) return FAMILIES[scope.family];
  const withLinks = (n: number, count: number) =>
    givenOfSize(scope, n).filter(({ links }) => links === count);
  return {
    largest: MAX_NODES,
    groups: (n) =>
      [...new Set(givenOfSize(scope, n).map(({ links }) => links))]
        .sort((a, b) => a - b)
        .map((links) => ({ links, candidates: withLinks(n, links).length })),
    candidate: (n, links, rank) => withLinks(n, links)[rank],
  };
}

/** The sizes in a `given` scope's range that have a network, in ascending order. */
export function givenSizes(scope: Scope): number[] {
  const sizes = range(Math.min(scope.maxNodes, MAX_NODES) + 1).slice(scope.minNodes);
  return sizes.filter((n) => givenOfSize(scope, n).length > 0);
}

export function givenOfSize({ given }: Scope, n: number): readonly Topology[] {
  if (given === undefined) return [];
  const bySize = generated.get(given) ?? [];
  generated.set(given, bySize);
  bySize[n] ??= generate(given, n);
  return bySize[n];
}

/** Every thread must generate the same networks, so randomness and the clock are trapped as in a handler. */
function generate({ name, ofSize }: GivenNetworks, n: number): readonly Topology[] {
  const where = `${name} of ${counted(n, "node")}`;
  let networks: readonly Topology[];
  try {
    networks = withTraps(() => ofSize(n, guarded));
  } catch (thrown) {
    if (thrown instanceof LimitReached) throw thrown;
    const cause = thrown instanceof UserError ? thrown.message : `it threw ${describeThrown(thrown)}`;
    throw new UserError(`in generating ${where}: ${cause}`, { stack: stackOf(thrown) });
  }
  const stray = networks.find((network) => network.n !== n);
  if (stray) throw new UserError(`one of the ${where} has ${counted(stray.n, "node")}`);
  return networks;
}
