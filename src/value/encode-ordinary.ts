import { encode, MAX_CHARACTERS, quoted } from "./encode.ts";

const MAX_DEPTH = 50;

/**
 * What `encode` gives, for a value that is known to have no drafts, getters, hidden fields or symbols as keys.
 * Looking for those takes most of its time. All that is not plain JSON is still left to it.
 */
export function encodeOrdinary(value: unknown, name: string, keepsOrder = false): string {
  try {
    return textOf(value, keepsOrder, 0);
  } catch {
    // Only it can say where the fault is.
    return encode(value, name, keepsOrder);
  }
}

function textOf(value: unknown, keepsOrder: boolean, depth: number): string {
  if (typeof value === "string") return limited(quoted(value));
  if (typeof value === "boolean" || value === null) return `${value}`;
  if (Number.isFinite(value) && !Object.is(value, -0)) return `${value}`;
  if (depth === MAX_DEPTH) throw new RangeError("too deep");
  const prototype = typeof value === "object" && Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return record(value as Record<string, unknown>, keepsOrder, depth + 1);
  if (prototype !== Array.prototype || !isDense(value as unknown[])) return encode(value, "", keepsOrder);
  let text = "";
  for (const item of value as unknown[])
    text = limited(`${text}${text === "" ? "" : ","}${textOf(item, keepsOrder, depth + 1)}`);
  return `[${text}]`;
}

/** Indices come first among the keys, so this rules out both holes and stray fields. */
function isDense(array: readonly unknown[]): boolean {
  const keys = Object.keys(array);
  return keys.length === array.length && (keys.length === 0 || keys.at(-1) === `${keys.length - 1}`);
}

function record(value: Record<string, unknown>, keepsOrder: boolean, depth: number): string {
  const keys = Object.keys(value);
  // Insertion beats `sort` on the few keys that most objects have, which are often in order.
  if (!keepsOrder && keys.length > 8) keys.sort();
  for (let i = 1; !keepsOrder && i < keys.length; i++)
    for (let j = i; j > 0 && keys[j] < keys[j - 1]; j--) [keys[j], keys[j - 1]] = [keys[j - 1], keys[j]];
  let text = "";
  for (const key of keys) {
    const name = quoted(key[0] === "#" ? `#${key}` : key);
    text = limited(`${text}${text === "" ? "" : ","}${name}:${textOf(value[key], keepsOrder, depth)}`);
  }
  return `{${text}}`;
}

function limited(text: string): string {
  if (text.length > MAX_CHARACTERS) throw new RangeError("too long");
  return text;
}
