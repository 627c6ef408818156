// What instrumented code calls. It must load before any.
import { isContainer } from "../model/value/containers.ts";
import { HOOKS } from "./marks.ts";

export type Readers = readonly (readonly [name: string, read: () => unknown])[];

export const isObject = (value: unknown): value is object => Object(value) === value;

/** A variable whose declaration has not run yet throws when it is read. */
export function valueFrom(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const hooks = {
  /** Called at each turn of a loop, and at each call of a function. */
  tick(): void {},

  /** Whether code has compared an object by identity since this was last cleared. */
  hasComparedObjects: false,
  /** The same for a frozen object or a constant. Any other that a predicate has, it has just made. */
  hasComparedStored: false,
  constants: new WeakSet<object>(),
  /** Gets one side of a comparison, or the key of a look-up. */
  compared<T>(value: T): T {
    if (typeof value !== "object" || !isContainer(value)) return value;
    hooks.hasComparedObjects = true;
    hooks.hasComparedStored ||= Object.isFrozen(value) || hooks.constants.has(value);
    return value;
  },
  /** Gets what a new Set is made from, or with `areEntries` a new Map. A Set or a Map has no key twice. */
  collected(items: unknown, areEntries = false): unknown {
    if (typeof items !== "object" || items === null || (isContainer(items) && !Array.isArray(items)))
      return items;
    // An iterator can be gone through only once.
    const list = Array.isArray(items) ? items : [...(items as Iterable<unknown>)];
    for (const item of list) hooks.compared(areEntries ? item?.[0] : item);
    return list;
  },
  keyed: (entries: unknown): unknown => hooks.collected(entries, true),

  /** While it is on, a function that is called adds those of its own variables that inner functions use. */
  isLoading: false,
  scopes: [] as Readers[],

  /** While it is on, a function that is called leaves its variables in `shown`, and returns. */
  isProbing: false,
  shown: undefined as Readers | undefined,
  /** A class cannot be called, so it tells of itself when it is defined. */
  classes: new WeakMap<object, { variables: Readers; privateFields(instance: object): unknown[] }>(),
};

Object.defineProperty(globalThis, HOOKS, { value: hooks, configurable: true });
