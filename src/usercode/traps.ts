import { isDraft } from "immer";
import { UserError } from "../model/base/errors.ts";
import { clone } from "../model/value/containers.ts";
import { showLogged } from "../model/value/show.ts";
import { breakRule, inUserCode, resetGuard, supervision } from "./guard.ts";

// While a user's function runs, sources of randomness and time throw. Outside it they work as ever.

export const CLOCK = "reads the clock, and the model has no time";
export const CHANCE = "is random: use node.flip([…]) or node.choose([…]), and the search tries each option";
export const LATER = "runs after the handler has returned";

let removals: (() => void)[] | undefined;

export function withTraps<T>(work: () => T): T {
  const remove = setTraps();
  try {
    return supervision.timer ? supervision.timer.work(work) : work();
  } finally {
    remove();
  }
}

/** Returns what takes them away again. A module that loads meanwhile and keeps `Math.random` keeps the trap. */
export function setTraps(): () => void {
  if (removals) return () => {};
  removals = [];
  const globals = globalThis as unknown as Record<string, object | undefined>;
  forbid(Math, "random", `Math.random() ${CHANCE}`);
  forbid(globals.crypto, "getRandomValues", `crypto.getRandomValues() ${CHANCE}`);
  forbid(globals.crypto, "randomUUID", `crypto.randomUUID() ${CHANCE}`);
  forbid(Date, "now", `Date.now() ${CLOCK}`);
  forbid(globals, "Date", `Date() ${CLOCK}`, (args) => args.length === 0);
  forbid(globals.performance, "now", `performance.now() ${CLOCK}`);
  for (const name of ["setTimeout", "setInterval", "setImmediate", "queueMicrotask"]) {
    forbid(globals, name, `${name}() ${LATER}`);
  }
  // Also while a file loads: an exit code of 0 would pass for "holds".
  replace(globals.process, "exit", {
    apply: () => breakRule(new UserError("process.exit() would end the check")),
  });
  replace(globals, "structuredClone", { apply: cloneDrafts });
  for (const name of ["log", "error", "warn", "info", "debug", "dir"])
    replace(globals.console, name, { apply: logDrafts });
  return removeTraps;
}

function removeTraps(): void {
  for (const remove of removals?.reverse() ?? []) remove();
  removals = undefined;
  resetGuard();
}

type Callable = (...args: unknown[]) => unknown;

function forbid(
  owner: object | undefined,
  key: string,
  cause: string,
  applies?: (args: unknown[]) => boolean,
): void {
  replace(owner, key, forbidding(cause, applies));
}

/** For a proxy around a function that users' code may not call. */
export function forbidding(cause: string, applies = (_: unknown[]) => true): ProxyHandler<Callable> {
  const refuse = (args: unknown[]) =>
    inUserCode() && applies(args) && breakRule(new UserError(`impure: ${cause}`));
  return {
    apply: (target, self, args) => refuse(args) || Reflect.apply(target, self, args),
    construct: (target, args, newTarget) => refuse(args) || Reflect.construct(target, args, newTarget),
  };
}

function replace(owner: object | undefined, key: string, handler: ProxyHandler<Callable>): void {
  const original = owner && Reflect.get(owner, key);
  if (owner === undefined || typeof original !== "function") return;
  Reflect.set(owner, key, new Proxy(original, handler));
  removals?.push(() => Reflect.set(owner, key, original));
}

function cloneDrafts(target: Callable, self: unknown, args: unknown[]): unknown {
  return inUserCode() ? clone(args[0], target) : Reflect.apply(target, self, args);
}

/** Logged as it is, a draft shows only immer's bookkeeping. */
function logDrafts(target: Callable, self: unknown, args: unknown[]): unknown {
  if (supervision.trial) return undefined;
  return Reflect.apply(
    target,
    self,
    args.map((value) => (isDraft(value) ? showLogged(value) : value)),
  );
}
