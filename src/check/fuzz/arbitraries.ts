import fc from "fast-check";
import { SCHEDULE_KINDS, type Schedule } from "../../engine/runs/scheduler.ts";
import { range, times } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import { Random } from "../../model/base/random.ts";
import { grouped } from "../../model/base/words.ts";
import { graph, ring, uidsUpTo } from "../../model/network/build.ts";
import { type Givens, withTiesAndFlips } from "../../model/network/givens.ts";
import type { Network, Topology } from "../../model/network/network.ts";
import { MAX_LINKS, MAX_NODES } from "../../model/network/notation.ts";
import { portDegrees, renumberPorts, UID_MAPS } from "../../model/network/relabel.ts";
import { withWeights } from "../../model/network/reshape.ts";
import { checkScope, type Scope } from "../../model/scope.ts";
import { givenOfSize, givenSizes } from "../given.ts";
import { arbitraryLinks, arbitraryOrder, mostLinks, simpleLinks } from "./shapes.ts";

/** Networks of a scope's family and sizes, with their uids and port numberings. */
export function arbitraryNetwork(scope: Scope): fc.Arbitrary<Network> {
  checkScope(scope ?? null);
  if (scope.given) return givenNetwork(scope);
  const { minNodes, maxNodes, uids } = scope;
  const max = Math.min(maxNodes, uids ? uids.to - uids.from + 1 : Infinity);
  refuseHugeNetworks(scope, max);
  return fc.integer({ min: minNodes, max }).chain((n) => networkOfSize(scope, n));
}

/** Holds random networks to the limits of given ones, before any is built. */
export function refuseHugeNetworks(scope: Scope, nodes: number): void {
  const links = scope.given ? 0 : mostLinks(scope.family, nodes);
  if (nodes > MAX_NODES) throw new UserError(`a network may have ${grouped(MAX_NODES)} nodes at most`);
  if (links > MAX_LINKS) {
    throw new UserError(
      `${scope.family} of ${grouped(nodes)} nodes have ${grouped(links)} links, and a network may have ${grouped(MAX_LINKS)} at most`,
    );
  }
}

/** Orders of events: uniform, with one slow node or link, by priority, oldest first or newest first. */
export function arbitrarySchedule(): fc.Arbitrary<Schedule> {
  return fc.record(
    { kind: fc.constantFrom("uniform", ...SCHEDULE_KINDS), seed: fc.nat() },
    { noNullPrototype: true },
  );
}

export function givenNetwork(scope: Scope): fc.Arbitrary<Topology> {
  return fc.constantFrom(...givenSizes(scope)).chain((n) => fc.constantFrom(...givenOfSize(scope, n)));
}

export function networkOfSize(scope: Scope, n: number): fc.Arbitrary<Topology> {
  const { family } = scope;
  const labels = fc.tuple(arbitraryUids(scope, n), arbitraryOrder(n));
  if (family === "rings" || family === "two-way rings") {
    return labels.map(([uids, order]) =>
      ring(
        order.map((rank) => uids[rank]),
        family !== "rings",
      ),
    );
  }
  const directed = family === "digraphs";
  return fc
    .tuple(labels, arbitraryLinks(family, n))
    .map(([[uids, order], links]) => graph(uids, simpleLinks(links, order, directed), directed))
    .chain(withArbitraryPorts);
}

/** Ascending. */
function arbitraryUids({ uids }: Scope, n: number): fc.Arbitrary<number[]> {
  if (uids)
    return fc.subarray(
      times(uids.to - uids.from + 1, (i) => uids.from + i),
      { minLength: n, maxLength: n },
    );
  const plain = (uid: number) => uid;
  return fc.constantFrom(plain, plain, ...UID_MAPS).map((map) => uidsUpTo(n).map(map));
}

function withArbitraryPorts(network: Topology): fc.Arbitrary<Topology> {
  const lists = portDegrees(network).map(range);
  const shuffled = fc.nat().map((seed) => {
    const random = new Random(seed);
    return lists.map((ports) => random.shuffled(ports));
  });
  const fixed = fc.constantFrom(
    lists,
    lists.map((ports) => ports.toReversed()),
  );
  return fc.oneof(fixed, shuffled).map((orders) => renumberPorts(network, orders));
}

/** The network with a root, weights, inputs and an environment, as far as the spec has them. */
export function withArbitraryGivens(network: Topology, givens: Givens): fc.Arbitrary<Topology> {
  const { root, weights, inputs, environment, ties, flips } = givens;
  const drawn = <T>(options: readonly T[] | undefined, length: number) =>
    options
      ? fc.array(fc.constantFrom(...options), { minLength: length, maxLength: length })
      : fc.constant([]);
  const bits = drawn(ties || flips ? [0, 1] : undefined, 2 * network.n);
  return fc
    .tuple(fc.nat(network.n - 1), drawn(weights, network.links), drawn(inputs, network.n), bits)
    .map(([rootIndex, byLink, byNode, varied]) => {
      const given = {
        ...(root && { root: rootIndex }),
        ...(inputs && { inputs: byNode }),
        ...(environment && { environment }),
      };
      return withTiesAndFlips(withWeights(network, byLink).with(given), givens, varied);
    });
}
