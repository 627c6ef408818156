import { behindDraft } from "./draft.ts";
import { sparseArray } from "./sparse.ts";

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
