import { isDraft } from "immer";
import { Mistake } from "../base/errors.ts";
import { decode } from "../value/decode.ts";
import { encode } from "../value/encode.ts";
import { showLogged } from "../value/show.ts";
import { breakRule, inUserCode, resetGuard } from "./guard.ts";

// While a user's function runs, sources of randomness and time throw. Outside it they work as ever.

let removals: (() => void)[] | undefined;

export function withTraps<T>(work: () => T): T {
  const remove = setTraps();
  try {
    return work();
  } finally {
    remove();
  }
}

/** Returns what takes them away again. A module that loads meanwhile and keeps `Math.random` keeps the trap. */
export function setTraps(): () => void {
  if (removals) return () => {};
  removals = [];
  const globals = globalThis as unknown as Record<string, object | undefined>;
  const clock = "reads the clock, and the model has no time";
  const chance = "is random: use node.choose([…]), and the search tries each option";
  const later = "runs after the handler has returned";
  forbid(Math, "random", `Math.random() ${chance}`);
  forbid(globals.crypto, "getRandomValues", `crypto.getRandomValues() ${chance}`);
  forbid(globals.crypto, "randomUUID", `crypto.randomUUID() ${chance}`);
  forbid(Date, "now", `Date.now() ${clock}`);
  forbid(globals, "Date", `Date() ${clock}`, (args) => args.length === 0);
  forbid(globals.performance, "now", `performance.now() ${clock}`);
  forbid(globals.process, "uptime", `process.uptime() ${clock}`);
  forbid(Object(globals.process).hrtime, "bigint", `process.hrtime.bigint() ${clock}`);
  forbid(globals.process, "hrtime", `process.hrtime() ${clock}`);
  for (const name of ["setTimeout", "setInterval", "setImmediate", "queueMicrotask"]) {
    forbid(globals, name, `${name}() ${later}`);
  }
  // Also while a file loads: an exit code of 0 would pass for "holds".
  replace(globals.process, "exit", {
    apply: () => breakRule(new Mistake("process.exit() would end the check")),
  });
  replace(globals, "structuredClone", { apply: cloneDrafts });
  for (const name of ["log", "error", "warn", "info", "debug"])
    replace(globals.console, name, { apply: logDrafts });
  return removeTraps;
}

/** Also for after an interrupt, which skips every `finally`. */
export function removeTraps(): void {
  for (const remove of removals?.reverse() ?? []) remove();
  removals = undefined;
  resetGuard();
}

type Callable = (...args: unknown[]) => unknown;

function forbid(
  owner: object | undefined,
  key: string,
  cause: string,
  applies = (_: unknown[]) => true,
): void {
  const refuse = (args: unknown[]) =>
    inUserCode() && applies(args) && breakRule(new Mistake(`impure: ${cause}`));
  replace(owner, key, {
    apply: (target, self, args) => refuse(args) || Reflect.apply(target, self, args),
    construct: (target, args, newTarget) => refuse(args) || Reflect.construct(target, args, newTarget),
  });
}

function replace(owner: object | undefined, key: string, handler: ProxyHandler<Callable>): void {
  const original = owner && Reflect.get(owner, key);
  if (owner === undefined || typeof original !== "function") return;
  Reflect.set(owner, key, new Proxy(original, handler));
  removals?.push(() => Reflect.set(owner, key, original));
}

/** A draft is a proxy, which the real `structuredClone` refuses. */
function cloneDrafts(target: Callable, self: unknown, args: unknown[]): unknown {
  if (!inUserCode()) return Reflect.apply(target, self, args);
  try {
    if (!isDraft(args[0])) return Reflect.apply(target, self, args);
  } catch {
    // A draft may be nested inside. If the cause is another, encoding names it.
  }
  return decode(encode(args[0], "structuredClone's argument"));
}

/** Logged as it is, a draft shows only immer's bookkeeping. */
function logDrafts(target: Callable, self: unknown, args: unknown[]): unknown {
  return Reflect.apply(
    target,
    self,
    args.map((value) => (isDraft(value) ? showLogged(value) : value)),
  );
}
