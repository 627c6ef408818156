import { boundOn as evaluate } from "../model/bound.ts";
import type { Bound } from "../model/check.ts";
import type { Network } from "../network/network.ts";
import { guarded } from "./guard.ts";

/** A bound's value on a network. A function is called under the rules and limits of a handler. */
export function boundOn(bound: Bound, network: Network, what: string): number {
  const call = typeof bound === "function" ? () => guarded(() => bound(network)) : bound;
  return evaluate(call, network, what, bound);
}
