// The single runs that every submission must finish.

import { type Instance, sizesOf } from "../../../check/chunks.ts";
import { drawInstance } from "../../../check/fuzz/draw.ts";
import { isScope, type Part } from "../../../check/plan.ts";
import { SCHEDULE_KINDS } from "../../../engine/runs/scheduler.ts";
import type { Assignment } from "../../../model/assignment.ts";
import { range } from "../../../model/base/arrays.ts";
import { boundOn } from "../../../model/bound.ts";
import type { Bound } from "../../../model/check.ts";
import { withGivens } from "../../../model/network/givens.ts";
import type { Topology } from "../../../model/network/network.ts";
import type { Scope } from "../../../model/scope.ts";
import { hardNetworks } from "./hard-networks.ts";

/** Few bugs show on fewer nodes, and the search starts with those. */
export const TELLING_NODES = 4;
/** Everyone gets the same runs. */
const SEED = 1;
const RUNS_FOR_AN_UNSEARCHED_SIZE = 6;

/** The part's scope, if it is a whole family, so that other sizes and uids belong to it too. */
export function familyScope({ networks }: Part): Scope | undefined {
  return isScope(networks) && !networks.given ? networks : undefined;
}

export function tellingSize(part: Part): number {
  return Math.min(TELLING_NODES, sizesOf(part)[1]);
}

export function fits({ minNodes, uids }: Scope, n: number): boolean {
  return n >= minNodes && (uids === undefined || n <= uids.to - uids.from + 1);
}

/** A run on a network with uids 1 to n, under a schedule that varies with the seed. */
export function trialOn(network: Topology, { givens }: Part, seed: number): Instance {
  return { network: withGivens(network, givens, 0), relabelled: false, schedule: scheduleOf(seed) };
}

function scheduleOf(seed: number): Instance["schedule"] {
  return { kind: SCHEDULE_KINDS[seed % SCHEDULE_KINDS.length], seed };
}

export function randomTrial(part: Part, scope: Scope, n: number, number: number): Instance {
  return drawInstance({ ...part, networks: { ...scope, minNodes: n, maxNodes: n } }, SEED, number, 1);
}

/** Small ones first. */
export function randomTrials({ randomNodes, budgets }: Assignment, part: Part): Instance[] {
  const scope = familyScope(part);
  if (scope === undefined) return [];
  const sizes = {
    minNodes: Math.max(scope.minNodes, tellingSize(part)),
    maxNodes: Math.max(scope.maxNodes, randomNodes),
  };
  const wider = { ...part, networks: { ...scope, ...sizes } };
  return range(budgets.runs).map((number) => drawInstance(wider, SEED, number, budgets.runs));
}

/**
 * For a search that stopped on this network: runs on it, and on the sizes below those of the random runs.
 * Otherwise using up the search's budget would hide a fault there.
 */
export function unsearchedTrials(part: Part, network: Topology): Instance[] {
  const scope = familyScope(part);
  const seeds = range(RUNS_FOR_AN_UNSEARCHED_SIZE);
  const sizes = range(Math.min(TELLING_NODES, sizesOf(part)[1] + 1)).filter((n) => n >= network.n);
  return [
    ...seeds.map((seed) => ({ network, relabelled: false, schedule: scheduleOf(seed) })),
    ...(scope ? sizes.flatMap((n) => seeds.map((seed) => randomTrial(part, scope, n, seed))) : []),
  ];
}

export function stressTrials({ stressNodes }: Assignment, part: Part): Instance[] {
  const scope = familyScope(part);
  if (scope === undefined) return [];
  return stressNodes
    .filter((n) => fits(scope, n))
    .flatMap((n) => hardNetworks(scope.family, n).map((network, seed) => trialOn(network, part, seed)));
}

/** The same run with other uids in the same order. `uidOf` takes a rank, counted from 0. */
export function withUids(instance: Instance, uidOf: (rank: number) => number): Instance {
  const { network } = instance;
  const sorted = [...new Set(network.uids)].sort((a, b) => a - b);
  return {
    ...instance,
    network: network.with({ uids: network.uids.map((uid) => uidOf(sorted.indexOf(uid))) }),
  };
}

/** What each property allows on a network, where it bounds messages, or only the one that is named. */
export function messageBounds({ properties }: Part, network: Topology, only?: string): number[] {
  const checks = properties.flatMap(({ name, checks }) => (name === (only ?? name) ? checks : []));
  return checks.flatMap((check) => (check.kind === "messages" ? allowed(check.bound, network) : []));
}

function allowed(bound: Bound, network: Topology): number[] {
  try {
    return [boundOn(bound, network, "the bound")];
  } catch {
    // The run reports it, as the assignment's error and not the student's.
    return [];
  }
}
