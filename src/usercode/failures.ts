import { describeThrown, LimitReached, stackOf, UserError, wasStopped } from "../model/base/errors.ts";
import type { Bound } from "../model/check.ts";
import type { Network } from "../model/network/network.ts";
import { boundOn as evaluate } from "../model/validate.ts";
import { decode } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { guarded } from "./guard.ts";
import type { Thrown } from "./program.ts";

/** An exception in a handler is a finding; a broken rule or a limit is thrown on, with its place added. */
export function asThrown(error: unknown, handler: string, userFunction: unknown, place: string): Thrown {
  if (error instanceof LimitReached) throw error;
  if (error instanceof UserError)
    throw new UserError(`${place}: ${error.message}`, { userFunction, ...error.origin });
  const [message, stack] = [describeThrown(error), stackOf(error)];
  const mistake = message.includes("[Immer]") ? message : missingBuiltIn(message);
  if (mistake) throw new UserError(`${place}: ${mistake}`, { userFunction, stack });
  return { handler, message, stack };
}

/**
 * For a function that threw on a frozen state: tells a refused write from an exception of its own, by trying
 * it on a copy that can be written. The engines word that error in too many ways to match its text.
 */
export function failedByWriting(state: string, call: (state: unknown) => unknown): boolean {
  const copy = decode(state);
  try {
    guarded(() => call(copy));
    return true;
  } catch {
    return encode(copy, "state") !== encode(decode(state), "state");
  }
}

/** For a function of the spec that is not a property's. Whatever it throws is an error in the whole spec. */
export function callSpecFunction<T>(name: string, userFunction: unknown, call: () => T): T {
  try {
    return guarded(call);
  } catch (error) {
    const { message, stack } = asThrown(error, name, userFunction, `in ${name}`);
    throw new UserError(`${name} threw ${message}`, { stack, userFunction });
  }
}

/** What only some platforms have, among the versions of Node, the sandbox and the page. */
const UNCOMMON =
  "process Buffer setImmediate clearImmediate navigator WebSocket URLPattern SharedArrayBuffer Float16Array " +
  "DisposableStack SuppressedError Iterator.concat RegExp.escape Error.isError Promise.try withResolvers sumPrecise " +
  "f16round getFloat16 setFloat16 fromAsync rawJSON isRawJSON fromBase64 toBase64 Uint8Array.fromHex toHex " +
  "transferToFixedLength";

export const notAvailable = (name: string) =>
  `${name} is not available here. Only some of the places where an automaton runs have it, so do without it`;

/**
 * The words for an exception that only says that this platform lacks a built-in. It is no finding about the algorithm,
 * which may pass elsewhere. The sandbox's host also knows each of its own globals for one.
 */
export function missingBuiltIn(message: string): string | undefined {
  const [, global, method = ""] =
    /^(?:ReferenceError: '?(\w+)'? is not defined$|TypeError: (.*) is not a function)/.exec(message) ?? [];
  if (global && global in globalThis) return notAvailable(global);
  const name = UNCOMMON.split(" ").find((each) => each === global || `.${method}`.endsWith(`.${each}`));
  return name && notAvailable(name);
}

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
