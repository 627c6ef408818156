import { describeThrown, stackOf, UserError } from "./base/errors.ts";
import type { Bound } from "./check.ts";
import type { Network } from "./network/network.ts";
import { showKind } from "./value/show.ts";

/** A bound's value on a network. Nothing exceeds NaN or undefined, so those must not get through. */
export function boundOn(bound: Bound, network: Network, what: string, userFunction = bound): number {
  let value: unknown;
  try {
    value = typeof bound === "function" ? bound(network) : bound;
  } catch (thrown) {
    if (thrown instanceof UserError)
      throw new UserError(`in ${what}: ${thrown.message}`, { userFunction, ...thrown.origin });
    throw new UserError(`${what} threw ${describeThrown(thrown)}`, { stack: stackOf(thrown), userFunction });
  }
  if (typeof value === "number" && value >= 0) return value;
  throw new UserError(`${what} must be a number from 0, not ${showKind(value)}`, { userFunction });
}
