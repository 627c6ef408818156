import { wasStopped } from "../model/base/errors.ts";
import type { Bound } from "../model/check.ts";
import type { Network } from "../model/network/network.ts";
import { boundOn as evaluate } from "../model/validate.ts";
import { guarded } from "./guard.ts";

/** The bounds that did not return. Each search of a network asks again, and would wait seconds for the same error. */
const endless = new WeakMap<Network, Map<Bound, unknown>>();

/** A bound's value on a network. A function is called under the rules and limits of a handler. */
export function boundOn(bound: Bound, network: Network, what: string): number {
  if (typeof bound !== "function") return evaluate(bound, network, what);
  const known = endless.get(network)?.get(bound);
  if (known) throw known;
  try {
    return evaluate(() => guarded(() => bound(network)), network, what, bound);
  } catch (error) {
    if (wasStopped(error)) endless.set(network, new Map(endless.get(network)).set(bound, error));
    throw error;
  }
}
