import { behindDraft } from "./draft.ts";
import { entriesOf, isSparse, sparseArray } from "./sparse.ts";

// The four kinds of data that hold other data: arrays, plain objects, sets and maps.

const PROTOTYPES = [Object.prototype, Array.prototype, Set.prototype, Map.prototype, null];

export function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null && PROTOTYPES.includes(Object.getPrototypeOf(value));
}

export function partsIn(container: object): unknown[] {
  if (container instanceof Set) return [...container];
  return container instanceof Map ? [...container].flat() : Object.values(container);
}

/** A new container with the image of each part. It is frozen if this one is. */
export function mapParts(container: object, image: (part: unknown) => unknown): object {
  const copy = withImages(container, image);
  return Object.isFrozen(container) ? Object.freeze(copy) : copy;
}

function withImages(container: object, image: (part: unknown) => unknown): object {
  if (container instanceof Set) return new Set([...container].map((member) => image(member)));
  if (container instanceof Map)
    return new Map([...container].map(([key, entry]) => [image(key), image(entry)]));
  if (!Array.isArray(container)) {
    const record: Record<string, unknown> = { ...container };
    for (const key of Object.keys(record)) record[key] = image(record[key]);
    return record;
  }
  if (!isSparse(container)) return container.map((item) => image(item));
  return sparseArray(
    container.length,
    entriesOf(container).map(([index, item]) => [index, image(item)]),
  );
}

/** A copy in which no object occurs twice. */
export function copyOf<T>(value: T): T {
  return isContainer(value) ? (mapParts(behindDraft(value), copyOf) as T) : value;
}

/** Every container in a value, including the value itself, and each as often as it occurs. */
export function objectsIn(value: unknown, objects: object[] = []): object[] {
  if (!isContainer(value)) return objects;
  objects.push(value);
  for (const part of partsIn(value)) if (typeof part === "object") objectsIn(part, objects);
  return objects;
}

/** Proxies that make their own clones, given the means to clone what they stand for. */
export const cloners = new WeakMap<object, (copyOf: (value: object) => unknown) => object>();

/**
 * `structuredClone` for a value that may hold immer's drafts, which the real one refuses or, if they are sets or
 * maps, copies as empty. `cloneOther` gets what is not data, such as a date or a function.
 */
export function clone(root: unknown, cloneOther: (value: unknown) => unknown): unknown {
  const copies = new Map<object, object>();
  const copyOf = (value: unknown): unknown => {
    if (typeof value === "function" || typeof value === "symbol") return cloneOther(value);
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const cloner = cloners.get(value);
    if (cloner) return copies.set(value, cloner(copyOf)).get(value);
    const source = behindDraft(value);
    const copy = emptyLike(source);
    copies.set(value, copy ?? (cloneOther(source) as object));
    if (copy instanceof Set) for (const member of source as Set<unknown>) copy.add(copyOf(member));
    else if (copy instanceof Map)
      for (const [key, entry] of source as Map<unknown, unknown>) copy.set(copyOf(key), copyOf(entry));
    else if (copy) {
      // Assigning would take a key named __proto__ for the prototype.
      for (const [key, field] of Object.entries(source))
        Object.defineProperty(copy, key, {
          value: copyOf(field),
          writable: true,
          enumerable: true,
          configurable: true,
        });
    }
    return copies.get(value);
  };
  return copyOf(root);
}

function emptyLike(source: object): object | undefined {
  if (Array.isArray(source)) return sparseArray(source.length, []);
  if (source instanceof Set) return new Set();
  if (source instanceof Map) return new Map();
  return Object.prototype.toString.call(source) === "[object Object]" ? {} : undefined;
}
