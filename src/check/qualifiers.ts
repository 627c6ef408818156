// What a headline must add to its verdict and scope: all that was sampled or left out.

import { counted, grouped, listed } from "../model/base/words.ts";
import { isReachability } from "../model/check.ts";
import { channelCaveat } from "../model/induction.ts";
import { rolesOf, signatureOf } from "../model/signature.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { show } from "../model/value/show.ts";
import { type Ports, sizesOf } from "./chunks.ts";
import { givenOfSize, givenSizes } from "./given.ts";
import type { PartTally } from "./part-tally.ts";
import { covers, describePart, isScope, type Part } from "./plan.ts";
import { addCounts, NO_COUNTS, type SpecResult } from "./results.ts";

/** A range of uids, or a list of given networks, may run out before the sizes that were asked for. */
export function describeSearched(part: Part): string {
  const [minNodes, maxNodes] = sizesOf(part);
  if (!isScope(part.networks) || minNodes > maxNodes) return describePart(part);
  return describePart({ ...part, networks: { ...part.networks, minNodes, maxNodes } });
}

/** Of an exhaustive search: the uid values and orders of ports that it did not cover. */
export function labelQualifiers(part: Part, ports: Ports): string[] {
  const { networks, givens } = part;
  if (!isScope(networks) || networks.given) {
    const written = isScope(networks)
      ? givenSizes(networks).flatMap((n) => givenOfSize(networks, n))
      : [networks];
    return written.some(({ n, wiring }) => n > 2 && wiring.shape !== "ring") ? ["one order of ports"] : [];
  }
  const hasOtherUids = !givens.uids && givens.environment?.uids !== "anonymous";
  const hasOtherPorts = !networks.family.endsWith("rings") && sizesOf(part)[1] > 2;
  if (ports === "none")
    return [...(hasOtherUids ? ["uids 1..n only"] : []), ...(hasOtherPorts ? ["one order of ports"] : [])];
  const sampled = [
    ...(hasOtherUids ? ["uid values"] : []),
    ...(hasOtherPorts && ports === "sample" ? ["port orders"] : []),
  ];
  return sampled.length > 0 ? [`${listed(sampled)} sampled`] : [];
}

/** The values that nodes were handed, where the spec does not name them itself. */
export function givenQualifiers(spec: Spec, { givens: { weights, inputs } }: Part): string[] {
  return [
    ...(weights ? [`weights ${listed(weights)} only`] : []),
    ...(inputs && inputs !== spec.inputs ? [`inputs ${show(inputs)} only`] : []),
  ];
}

export function horizonQualifiers(horizon: SpecResult["horizon"]): string[] {
  if (horizon === undefined) return [];
  const { min, max } = horizon;
  return [`runs cut at round ${min === max ? grouped(min) : `${grouped(min)} to ${grouped(max)}`}`];
}

/** Properties that were not asked for, or that were checked on less than the headline's scope. */
export function propertyQualifiers(spec: Spec, tallies: readonly PartTally[]): string[] {
  const [{ part: main }] = tallies;
  const parts = tallies.filter(({ pass }) => pass === "first").map(({ part }) => part);
  const asked = parts.flatMap(({ properties }) => properties);
  const all = propertiesOf(spec).length;
  // One state settles a reachable and one run a false claim, so the size of their scopes does not matter.
  const elsewhere = parts
    .filter((part) => part !== main && !(isScope(main.networks) && covers(part.networks, main.networks)))
    .flatMap((part) =>
      part.properties
        .filter((property) => !property.expectedFalse && !isReachability(property))
        .map(({ name }) => `"${name}" on ${describeSearched(part)} only`),
    );
  return [
    ...(asked.length < all ? [`${asked.length} of ${all} properties`] : []),
    ...(elsewhere.length > 1 ? [`${elsewhere.length} properties on other scopes`] : elsewhere),
    ...(asked.some(channelCaveat) ? ["induction with bounded channels"] : []),
  ];
}

/** Random runs may never draw the scope's largest size. */
export function runQualifiers({ part, sizes }: PartTally): string[] {
  const runs = counted(sizes.reduce(addCounts, NO_COUNTS).instances, "run");
  const largest = sizes.at(-1)?.nodes ?? Infinity;
  return [largest < sizesOf(part)[1] ? `${runs} of up to ${counted(largest, "node")}` : runs];
}

/** A role that has no `recover` stays down. */
export function restartQualifiers({ automaton }: Spec, { givens }: Part): string[] {
  if (givens.environment?.restarts && !givens.environment.crashes)
    return ["no restart, since no node may crash"];
  const down = rolesOf(automaton).filter((role) => !signatureOf(automaton, role).recovers);
  return givens.environment?.restarts && down.length > 0 ? [`no restart of ${listed(down)} nodes`] : [];
}
