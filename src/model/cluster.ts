import { range, times } from "./base/arrays.ts";
import { UserError } from "./base/errors.ts";
import { graph, type Link, uidsUpTo } from "./network/build.ts";
import type { Topology } from "./network/network.ts";
import type { GivenNetworks, Scope } from "./scope.ts";
import { isRecord } from "./value/show.ts";

/** Its 200,000 links are about the most that any network may have. */
const MAX_NODES = 632;

/** By their roles. Properties that name equal clusters then share one search. */
const known = new Map<string, GivenNetworks>();

/** One complete graph with uids 1..n: so many nodes, or so many of each role, in the order of the keys. */
export function cluster(size: number | Readonly<Record<string, number>>): Scope {
  const counts = isRecord(size) ? Object.entries(size) : [["", size] as const];
  const nodes = counts.reduce((sum, [, count]) => sum + Number(count), 0);
  if (
    !counts.every(([, count]) => Number.isInteger(count) && Number(count) >= 0) ||
    nodes < 1 ||
    nodes > MAX_NODES
  ) {
    throw new UserError(
      `cluster() takes a number of nodes from 1 to ${MAX_NODES}, or the number in each role, as in { client: 1, server: 3 }`,
    );
  }
  const roles = isRecord(size)
    ? counts.flatMap(([role, count]) => times(Number(count), () => role))
    : undefined;
  const key = JSON.stringify(roles ?? null);
  const given = known.get(key) ?? {
    name: "clusters",
    source: key,
    ofSize: (n: number) => completeGraphOf(n, roles),
  };
  known.set(key, given);
  return { family: "complete graphs", minNodes: nodes, maxNodes: nodes, given, cluster: { roles } };
}

function completeGraphOf(n: number, roles: readonly string[] | undefined): Topology[] {
  if (n > MAX_NODES || (roles && n !== roles.length)) return [];
  const links = range(n).flatMap((from) =>
    range(n)
      .slice(from + 1)
      .map((to): Link => [from, to]),
  );
  const network = graph(uidsUpTo(n), links, false);
  return [roles ? network.with({ roles }) : network];
}
