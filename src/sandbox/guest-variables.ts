// Runs inside QuickJS. Each of a student's files hands over readers for its top-level variables.
import { scramble } from "../base/random.ts";

const readers: Record<string, () => unknown> = {};

export function exposeVariables(more: typeof readers): void {
  Object.assign(readers, more);
}

export function readVariables(): Record<string, string> {
  return Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, digest(read)]));
}

/** A variable may hold anything, not only data. */
function digest(read: () => unknown): string {
  const seen = new Set<unknown>();
  const plain = (_: string, value: unknown) => {
    if (Object(value) !== value) return String(value);
    if (seen.has(value)) return "seen";
    seen.add(value);
    return value instanceof Map || value instanceof Set ? [...value] : Object.entries(value as object).flat();
  };
  try {
    return String(
      [...JSON.stringify(read(), plain)].reduce((hash, each) => scramble(hash, each.charCodeAt(0)), 0),
    );
  } catch {
    return "";
  }
}
