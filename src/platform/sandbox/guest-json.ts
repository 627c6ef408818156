// Runs inside QuickJS, where the built-in JSON is many times quicker than `encode`. The host sorts the keys.
import { encode } from "../../model/value/encode.ts";

/** A larger value is left to `encode`, which knows the limits and finds cycles. */
const MAX_CONTAINERS = 150;

// Taken now, since a student's code may replace them.
const { stringify } = JSON;
const { getPrototypeOf, keys, values, prototype: RECORD } = Object;
const ARRAY = Array.prototype;

/** As `encode`, but with the keys in any order. It is for ordinary code, which makes no getters or hidden fields. */
export function encodeLoosely(
  value: unknown,
  name: string,
  keepsOrder?: boolean,
  objects: object[] = [],
): string {
  if (areJson([value], objects)) {
    const text = stringify(value);
    if (!text.includes('"#')) return text;
  }
  objects.length = 0;
  return encode(value, name, keepsOrder, objects);
}

function areJson(items: readonly unknown[], objects: object[]): boolean {
  for (let i = 0, { length } = items; i < length; i++) {
    const item = items[i];
    const type = typeof item;
    if (type === "string" || type === "boolean" || item === null) continue;
    if (type === "number") {
      // NaN, the infinities and -0 have no JSON.
      if (item === 0 ? 1 / item < 0 : (item as number) * 0 !== 0) return false;
      continue;
    }
    if (type !== "object" || objects.push(item as object) > MAX_CONTAINERS) return false;
    const prototype = getPrototypeOf(item);
    if (prototype === RECORD) {
      if (!areJson(values(item as object), objects)) return false;
    } else if (prototype !== ARRAY) return false;
    // A hole reads as undefined, so once the items pass, any further key is a stray field.
    else if (
      !areJson(item as unknown[], objects) ||
      keys(item as object).length !== (item as unknown[]).length
    )
      return false;
  }
  return true;
}
