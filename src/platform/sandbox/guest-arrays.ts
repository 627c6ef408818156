// Runs inside QuickJS.
import { LimitReached } from "../../model/base/errors.ts";
import { breakRule } from "../../usercode/guard.ts";

type Compare = (a: unknown, b: unknown) => number;

const MAX_LENGTH = 200_000;
/** These take no time for the holes, or take it in the caller's own loop, where it is counted. */
const QUICK = new Set(["constructor", "length", "push", "pop", "at", "keys", "values", "entries"]);

function define(name: string, value: unknown): void {
  Object.defineProperty(Array.prototype, name, { value, writable: true, configurable: true });
}

/** With an inconsistent comparator such as `(a, b) => a < b ? -1 : 0`, the order depends on the engine's algorithm. */
export function sortAsNodeDoes(): void {
  const { sort } = Array.prototype;
  define("sort", function (this: unknown[], compare?: Compare) {
    if (compare !== undefined && typeof compare !== "function") return sort.call(this, compare);
    // V8 writes to no array of under two items, and to all of any other. That shows on a frozen one.
    if (this.length < 2) return this;
    // A comparator that finds all equal moves only what is missing or undefined, to the end.
    sort.call(this, () => 0);
    const items = Array.prototype.filter.call(this, (item) => item !== undefined);
    const sorted = compare ? insertionSorted(items, compare) : sort.call(items);
    for (const [index, item] of sorted.entries()) this[index] = item;
    return this;
  });
  define("toSorted", function (this: unknown[], compare?: Compare) {
    return Array.from(this).sort(compare);
  });
  const typed = Object.getPrototypeOf(Int32Array.prototype);
  const sortTyped = typed.sort;
  typed.sort = function (this: Int32Array, compare?: Compare) {
    if (typeof compare !== "function") return sortTyped.call(this, compare);
    this.set(mergeSorted([...this], compare));
    return this;
  };
  typed.toSorted = function (this: Int32Array, compare?: Compare) {
    return this.slice().sort(compare);
  };
}

/** As V8 sorts a typed array. */
function mergeSorted(items: number[], compare: Compare): number[] {
  if (items.length < 2) return items;
  const middle = items.length >> 1;
  const [left, right] = [items.slice(0, middle), items.slice(middle)].map((half) =>
    mergeSorted(half, compare),
  );
  let [i, j] = [0, 0];
  return items.map(() =>
    i === left.length || (j < right.length && compare(left[i], right[j]) > 0) ? right[j++] : left[i++],
  );
}

/** As V8 sorts a short array: it takes the leading run, reversed if it falls, and inserts the rest by binary search. */
function insertionSorted(items: unknown[], compare: Compare): unknown[] {
  if (items.length < 2) return items;
  const fallsAt = (index: number) => compare(items[index], items[index - 1]) < 0;
  const falls = fallsAt(1);
  let end = 2;
  while (end < items.length && fallsAt(end) === falls) end++;
  const sorted = falls ? items.slice(0, end).reverse() : items.slice(0, end);
  for (const item of items.slice(end)) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(item, sorted[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    sorted.splice(low, 0, item);
  }
  return sorted;
}

let refusing = false;

/**
 * A built-in goes through a billion holes without reporting a tick, so no budget could stop it. The check slows every
 * call, so it is made only where uids are that large.
 */
export function refuseLongArrays(): void {
  if (refusing) return;
  refusing = true;
  const isLong = (value: unknown) => Array.isArray(value) && value.length > MAX_LENGTH;
  for (const name of Object.getOwnPropertyNames(Array.prototype)) {
    const method = Reflect.get(Array.prototype, name);
    if (QUICK.has(name) || typeof method !== "function") continue;
    define(name, function (this: unknown[], ...args: unknown[]) {
      if (isLong(this) || isLong(args[0])) breakRule(new LimitReached(`an array is too long for ${name}()`));
      return Reflect.apply(method, this, args);
    });
  }
}
