import { range, times } from "../base/arrays.ts";
import { binomial, combination, digits, factorial, permutation } from "../base/combinatorics.ts";
import { allPairs, graph, inPortOrder, type Link, ring, uidsUpTo } from "./build.ts";
import type { Topology } from "./network.ts";

export type FamilyName = "rings" | "two-way rings" | "graphs" | "digraphs" | "trees" | "complete graphs";

/** The candidates of one size that have the same number of links. */
export interface Group {
  readonly links: number;
  readonly candidates: number;
}

export interface Family {
  /** Past this size, ranks no longer fit in a number. */
  readonly largest: number;
  /** The groups of one size, fewest links first. */
  groups(n: number): Group[];
  /** Builds the candidate with this rank in its group, unless it is not connected. */
  candidate(n: number, links: number, rank: number): Topology | undefined;
}

function rings(twoWay: boolean): Family {
  return {
    largest: 19,
    groups: (n) => [{ links: n, candidates: factorial(n - 1) }],
    // Uid 1 stays first, which leaves one of each ring's rotations.
    candidate: (n, _, rank) => ring([1, ...permutation(uidsUpTo(n).slice(1), rank)], twoWay),
  };
}

function linkSubsets(directed: boolean, largest: number): Family {
  const known: Link[][] = [];
  const possibleLinks = (n: number): Link[] => {
    known[n] ??= range(n)
      .flatMap((from) => times(n, (to): Link => [from, to]))
      .filter(([from, to]) => (directed ? from !== to : from < to));
    return known[n];
  };
  return {
    largest,
    groups(n) {
      const possible = possibleLinks(n).length;
      const fewest = directed && n > 1 ? n : n - 1;
      return range(possible + 1)
        .slice(fewest)
        .map((links) => ({ links, candidates: binomial(possible, links) }));
    },
    candidate(n, links, rank) {
      const possible = possibleLinks(n);
      const chosen = combination(possible.length, links, rank).map((index) => possible[index]);
      return isStronglyConnected(n, chosen, directed) ? graph(uidsUpTo(n), chosen, directed) : undefined;
    },
  };
}

/** This works on bit sets, since half the candidates are thrown away and building a network costs more. */
function isStronglyConnected(n: number, links: readonly Link[], directed: boolean): boolean {
  let reached = 1;
  let reaching = 1;
  for (let pass = 1; pass < n; pass++) {
    for (const link of links) {
      reached |= ((reached >> link[0]) & 1) << link[1];
      reaching |= ((reaching >> link[1]) & 1) << link[0];
      if (!directed) reached = reaching |= reached;
    }
  }
  return (reached & reaching) === (1 << n) - 1;
}

/** The tree with this Prüfer code, on `code.length + 2` nodes. */
function treeLinks(code: readonly number[]): Link[] {
  const degrees = times(code.length + 2, () => 1);
  for (const node of code) degrees[node]++;
  const links = [...code, code.length + 1].map((node): Link => {
    const leaf = degrees.indexOf(1);
    degrees[leaf]--;
    degrees[node]--;
    return [leaf, node];
  });
  return inPortOrder(links, false);
}

const trees: Family = {
  largest: 15,
  groups: (n) => [{ links: n - 1, candidates: n ** Math.max(0, n - 2) }],
  candidate(n, _, rank) {
    const bases = times(n - 2, () => n);
    return graph(uidsUpTo(n), n === 1 ? [] : treeLinks(digits(rank, bases)), false);
  },
};

export const FAMILIES: Record<FamilyName, Family> = {
  rings: rings(false),
  "two-way rings": rings(true),
  graphs: linkSubsets(false, 11),
  digraphs: linkSubsets(true, 8),
  trees,
  "complete graphs": {
    largest: 1000,
    groups: (n) => [{ links: (n * (n - 1)) / 2, candidates: 1 }],
    candidate: (n) => graph(uidsUpTo(n), allPairs(n), false),
  },
};

export function isDirected(family: FamilyName): boolean {
  return family === "rings" || family === "digraphs";
}
