import { describeThrown, stackOf, UserError } from "./base/errors.ts";
import { listed } from "./base/words.ts";
import type { Bound } from "./check.ts";
import type { Network } from "./network/network.ts";
import { showKind } from "./value/show.ts";

/** Users' files are run without a type check, and a misspelt option must not pass for an absent one. */
export function refuseUnknownKeys(options: unknown, known: readonly string[], owner: string): void {
  if (typeof options !== "object" || options === null || Symbol.iterator in options || "then" in options) {
    throw new UserError(`${owner} needs an object with ${listed(known)}, not ${showKind(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new UserError(`${owner} has no option "${unknown}"; it takes ${listed(known)}`);
}

export function requireFunction(value: unknown, what: string): void {
  if (typeof value !== "function") throw new UserError(`${what} must be a function, not ${showKind(value)}`);
}

/** Checks a bound as the spec is made. `boundOn` checks its value on each network, but a run may never need it. */
export function requireBound(bound: unknown, what: string): void {
  if (typeof bound !== "function" && !(typeof bound === "number" && bound >= 0))
    throw new UserError(
      `${what} must be a number from 0, or a function that gives one, not ${showKind(bound)}`,
    );
}

export function requireName(name: unknown, owner: string): void {
  if (typeof name !== "string" || name === "")
    throw new UserError(`${owner} needs a name, not ${showKind(name)}`);
}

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
