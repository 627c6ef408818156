// Runs inside QuickJS. Each of a student's files hands over readers for its top-level variables.

import { scramble } from "../../model/base/random.ts";
import { isContainer, partsIn } from "../../model/value/containers.ts";
import { isRecord } from "../../model/value/show.ts";
import { SHORT } from "../../model/value/sparse.ts";
import { hooks, isObject, type Readers, valueFrom } from "../../usercode/hooks.ts";

const readers: Record<string, () => unknown> = {};

export function exposeVariables(file: number, more: Readers): void {
  for (const [name, read] of more) readers[`${file}:${name}`] = read;
}

/** The objects and functions that the variables hold. */
export function capturedObjects(...more: object[]): Set<object> {
  const variables = [...Object.values(readers), ...hooks.scopes.flat().map(([, read]) => read)];
  const objects = new Set([...more, ...variables.map(valueFrom)].filter(isObject));
  for (const object of objects) for (const part of partsOf(object)) if (isObject(part)) objects.add(part);
  return objects;
}

/** A getter is not called, since it may do anything. */
function partsOf(object: object): unknown[] {
  // Going through a long table of numbers would take all the time that loading has.
  const isNumbers = Array.isArray(object) && object.length > SHORT && !isObject(object[0]);
  if (isNumbers || ArrayBuffer.isView(object)) return [];
  if (isContainer(object) && !isRecord(object)) return partsIn(object);
  return Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }) => value);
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
