import { decode } from "./decode.ts";
import { encode } from "./encode.ts";
import { entriesOf, isSparse } from "./sparse.ts";

/** Data as one would write it in code. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (Array.isArray(value)) return isSparse(value) ? showSparse(value) : `[${value.map(show).join(", ")}]`;
  if (value instanceof Set) return `Set {${[...value].map(show).join(", ")}}`;
  if (value instanceof Map) {
    return `Map {${[...value].map(([key, entry]) => `${show(key)} => ${show(entry)}`).join(", ")}}`;
  }
  const fields = Object.entries(value).map(([key, entry]) => `${showKey(key)}: ${show(entry)}`);
  return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
}

/** As Node prints it: `[<3 empty>, true]`. */
function showSparse(array: readonly unknown[]): string {
  const items: string[] = [];
  let next = 0;
  for (const [index, item] of entriesOf(array)) {
    if (index > next) items.push(`<${index - next} empty>`);
    items.push(show(item));
    next = index + 1;
  }
  if (array.length > next) items.push(`<${array.length - next} empty>`);
  return `[${items.join(", ")}]`;
}

/** Names what a user gave in place of what was due. It may be cyclic, so only its kind is named. */
export function showKind(value: unknown): string {
  if (typeof value !== "object" || value === null) return show(value);
  if (value instanceof Promise) return "a promise";
  return Array.isArray(value) ? "an array" : "an object";
}

/** As `console.log` would show it, but a draft as its contents. */
export function showLogged(value: unknown): string {
  try {
    return typeof value === "string" ? value : show(decode(encode(value, "value")));
  } catch {
    return value instanceof Error ? String(value) : showKind(value);
  }
}

function showKey(key: string): string {
  return /^[\w$]+$/.test(key) ? key : JSON.stringify(key);
}

/** One with no prototype, as `Object.groupBy` gives, is the same data as any other. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;
}

/** What differs between two values, each as "path: old → new". */
export function differences(before: unknown, after: unknown, path = ""): string[] {
  const [old, now] = [show(before), show(after)];
  if (old === now) return [];
  if (isRecord(before) && isRecord(after) && show(Object.keys(before)) === show(Object.keys(after))) {
    return Object.keys(after).flatMap((key) =>
      differences(before[key], after[key], `${path}${path && "."}${showKey(key)}`),
    );
  }
  if (Array.isArray(before) && Array.isArray(after) && now.length > 30 && ![before, after].some(isSparse)) {
    if (before.length === after.length) {
      return after.flatMap((item, i) => differences(before[i], item, `${path}[${i}]`));
    }
    if (show(after.slice(0, before.length)) === old) {
      return [`${path || "state"} gains ${after.slice(before.length).map(show).join(", ")}`];
    }
  }
  return [`${path || "state"}: ${old} → ${now}`];
}
