import { types } from "node:util";
import { Mistake } from "../base/errors.ts";
import type { Watch } from "../semantics/host.ts";
import { closureOf, scriptOf } from "./closures.ts";
import { isNative, partsOf } from "./parts.ts";

/** An entry of an object or array makes three parts. */
const PARTS_FOR_HANDLERS = 100_000;
/** A predicate may well consult a large table, and what it remembers starts out small. */
const PARTS_FOR_PREDICATES = 1000;

/** A variable that a function has captured, as it first was. */
interface Variable {
  readonly name: string;
  readonly user: object;
  readonly value: unknown;
  readonly parts: readonly unknown[];
}

type Flatten = (value: unknown) => unknown[];

/**
 * Watches the module and closure variables that the handlers use, also through helpers from the same files.
 * An object among `handlers` is what they see as `this`, and its fields are watched.
 * Repeating calls would miss a counter that matters only from its thousandth step, which a memo never takes.
 */
export function watchHandlers(handlers: readonly unknown[]): Watch {
  const flatten: Flatten = (value) => partsOf(value, PARTS_FOR_HANDLERS);
  const functions = handlers.filter((handler) => typeof handler === "function");
  const owners = handlers.filter((handler) => typeof handler === "object");
  const variables = variablesOf(functions, flatten);
  const fields = flatten(owners);
  const impure = (what: string, culprit: object) =>
    new Mistake(
      `impure: ${what} changes as the handlers run, so nodes share hidden state. Keep it in the node's state`,
      { culprit, stack: "" },
    );
  return () => {
    const changed = firstChanged(variables, flatten);
    if (changed) return impure(`the module variable "${changed.name}"`, changed.user);
    return areSame(fields, flatten(owners)) ? undefined : impure('a field of "this"', functions[0]);
  };
}

/** The same for predicates. They see the whole network, and so may keep what they work out about it in a map. */
export function watchPredicates(predicates: readonly object[]): Watch {
  const flatten: Flatten = (value) =>
    partsOf(value, PARTS_FOR_PREDICATES, (part) => types.isMap(part) || types.isWeakMap(part));
  const variables = variablesOf(predicates, flatten);
  return () => {
    const changed = firstChanged(variables, flatten);
    return (
      changed &&
      new Mistake(
        `impure: the variable "${changed.name}" changes as the properties are judged. Their answers are reused, ` +
          "so they cannot count or remember. Keep history in the automaton's state and a cache in a Map, " +
          "and sort a copy (toSorted)",
        { culprit: changed.user, stack: "" },
      )
    );
  };
}

function variablesOf(roots: readonly object[], flatten: Flatten): Variable[] {
  // The roots come first, so their scripts are all known before a helper has its turn.
  const functions = new Set(roots);
  const scripts = new Set<string | undefined>();
  const found: Variable[] = [];
  for (const user of functions) {
    const isRoot = roots.includes(user);
    if (!isRoot && !scripts.has(scriptOf(user))) continue;
    const variables = closureOf(user);
    if (isRoot) scripts.add(scriptOf(user));
    for (const [name, value] of variables) {
      const parts = flatten(value);
      found.push({ name, user, value, parts });
      for (const part of parts) if (typeof part === "function" && !isNative(part)) functions.add(part);
    }
  }
  return found;
}

function firstChanged(variables: readonly Variable[], flatten: Flatten): Variable | undefined {
  const closures = new Map<object, ReadonlyMap<string, unknown>>();
  const valueNow = ({ name, user, value }: Variable) => {
    // Most variables are helpers, and reading a closure is the dear part.
    if (typeof value === "function" && onlyCalls(user, name)) return value;
    if (!closures.has(user)) closures.set(user, closureOf(user));
    return closures.get(user)?.get(name);
  };
  return variables.find((variable) => !areSame(variable.parts, flatten(valueNow(variable))));
}

/** Then it cannot assign to it. */
function onlyCalls(user: object, name: string): boolean {
  const [, ...afterMentions] = Function.prototype.toString.call(user).split(name);
  return afterMentions.every((rest) => rest.startsWith("("));
}

function areSame(before: readonly unknown[], after: readonly unknown[]): boolean {
  return before.length === after.length && before.every((part, i) => Object.is(part, after[i]));
}
