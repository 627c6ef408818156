import { range } from "../model/base/arrays.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../model/base/errors.ts";
import { counted } from "../model/base/words.ts";
import { FAMILIES, type Family } from "../model/network/families.ts";
import type { Topology } from "../model/network/network.ts";
import { MAX_NODES } from "../model/network/notation.ts";
import type { GivenNetworks, Scope } from "../model/scope.ts";
import { guarded } from "../usercode/guard.ts";
import { withTraps } from "../usercode/traps.ts";

const known = new WeakMap<GivenNetworks, (readonly Topology[])[]>();

export function familyOf(scope: Scope): Family {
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

/** Those within the scope's range that have a network, ascending. */
export function givenSizes(scope: Scope): number[] {
  const sizes = range(Math.min(scope.maxNodes, MAX_NODES) + 1).slice(scope.minNodes);
  return sizes.filter((n) => givenOfSize(scope, n).length > 0);
}

export function givenOfSize({ given }: Scope, n: number): readonly Topology[] {
  if (given === undefined) return [];
  const bySize = known.get(given) ?? [];
  known.set(given, bySize);
  bySize[n] ??= generate(given, n);
  return bySize[n];
}

/** Each thread generates its own, so chance and the clock are trapped as in a handler. */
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
