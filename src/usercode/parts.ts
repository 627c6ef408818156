// Everything that can be reached from a value that users' code has captured.
import { hooks, isObject, valueFrom } from "./hooks.ts";

export { isObject };

/** What JavaScript itself cannot see. Node has an inspector for it, and in a browser the code is instrumented. */
export interface Inspector {
  /** Those of `names` that the function has captured, with their values now. */
  variablesOf(target: object, names: readonly string[]): [string, unknown][];
  /** For code that we did not compile: whether it is in the file of one of `known`, or in any other of the user's. */
  isUsers(target: object, known: readonly object[]): boolean;
  /** The entries of a WeakMap or WeakSet, what a function was bound to, or a proxy's target and handler. */
  hiddenValuesOf(target: object): unknown[];
  isProxy(target: object): boolean;
}

/** Of these, only the fields that users add are watched. The traps and Node itself change the others. */
const BUILT_INS = new Map<unknown, ReadonlySet<string>>(
  [globalThis, Math].map((owner) => [owner, new Set(Object.getOwnPropertyNames(owner))]),
);
const positions = new WeakMap<object, { steps: number }>();

/** A value and what can be reached from it, nearest first, so that two lists differ if anything in them has changed. */
export function partsOf(
  root: unknown,
  inspector: Inspector,
  isOpaque?: (part: object) => boolean,
): unknown[] {
  const parts = [root];
  const seen = new Set<unknown>([globalThis.process, console, performance]);
  for (const part of parts) {
    if (!isObject(part) || seen.has(part)) continue;
    seen.add(part);
    // A proxy's traps may do anything, so its target and handler are read from behind.
    if (inspector.isProxy(part)) parts.push(...inspector.hiddenValuesOf(part));
    else if (!isOpaque?.(part)) for (const inner of contentsOf(part, inspector)) parts.push(inner);
  }
  return parts;
}

/** Only the user's own numbers are listed as numbers, so that they can be picked out. */
function contentsOf(part: object, inspector: Inspector): unknown[] {
  // Listing the keys of a long array takes longer than a small check.
  if (Array.isArray(part)) return [String(part.length), ...Object.values(part)];
  if (ArrayBuffer.isView(part)) return [part.buffer];
  if (isModule(part)) return Object.getOwnPropertyNames(part).map((name) => valueIn(part, name));
  if (isIterator(part)) return [String(positionOf(part))];
  const builtIn = BUILT_INS.get(part);
  const contents: unknown[] = [];
  for (const key of builtIn ? Object.getOwnPropertyNames(part) : Reflect.ownKeys(part)) {
    if (builtIn?.has(key as string) || (key === "length" && typeof part === "function")) continue;
    // A getter is watched but not called, since it may do anything.
    const { value, get, set } = Object.getOwnPropertyDescriptor(part, key) ?? {};
    contents.push(key, get ?? value, set);
  }
  const prototype = Object.getPrototypeOf(part);
  if (prototype === Object.prototype || prototype === null) return contents;
  // Methods capture variables too.
  const isUsers = isWritten(prototype.constructor) || Object.keys(prototype).length > 0;
  return [...contents, ...insideOf(part, inspector), ...(isUsers ? [prototype] : [])];
}

/** What an object holds in none of its fields. */
function insideOf(part: object, inspector: Inspector): unknown[] {
  // A prototype is an instance too, but holds nothing.
  if (Object.hasOwn(part, "constructor")) return [];
  const inside = classesOf(part).flatMap((maker) => hooks.classes.get(maker)?.privateFields(part) ?? []);
  if (part instanceof Map || part instanceof Set) return [...inside, ...[...part.entries()].flat()];
  if (part instanceof Date) return [...inside, String(part.getTime())];
  if (part instanceof WeakRef) return [part.deref()];
  if (part instanceof ArrayBuffer) return [new TextDecoder("latin1").decode(part)];
  const isHidden = part instanceof WeakMap || part instanceof WeakSet || isBound(part);
  return isHidden ? inspector.hiddenValuesOf(part) : inside;
}

/** The user's classes that this is, or is an instance of. */
export function classesOf(part: object): object[] {
  const classes: object[] = [];
  const own = typeof part === "function" ? part : Object.getPrototypeOf(part)?.constructor;
  for (let maker = own; isWritten(maker); maker = Object.getPrototypeOf(maker)) classes.push(maker);
  return classes;
}

function isIterator(part: object): part is Iterator<unknown> {
  const kind = Object.prototype.toString.call(part);
  // A generator function's `prototype` has the tag too, from the object just above it.
  if (kind === "[object Generator]") return !Object.hasOwn(Object.getPrototypeOf(part), Symbol.toStringTag);
  return (kind.endsWith(" Iterator]") || kind.endsWith(" Helper]")) && "next" in part;
}

/** JavaScript does not tell how far an iterator has come, so its steps are counted from the first look. */
function positionOf(iterator: Iterator<unknown>): number {
  const position = positions.get(iterator) ?? { steps: 0 };
  if (!positions.has(iterator)) {
    positions.set(iterator, position);
    const { next } = iterator;
    const value = (...args: []) => ++position.steps && next.apply(iterator, args);
    Reflect.defineProperty(iterator, "next", { value, configurable: true, writable: true });
  }
  return position.steps;
}

export const sourceOf = (target: object): string => Function.prototype.toString.call(target);

/** Whether it is a function that has a source. */
export function isWritten(value: unknown): value is object {
  return typeof value === "function" && !sourceOf(value).endsWith("[native code] }");
}

export function isBound(value: unknown): boolean {
  return typeof value === "function" && String(value.name).startsWith("bound ") && !isWritten(value);
}

export function isModule(value: unknown): value is object {
  return typeof value === "object" && value !== null && valueIn(value, Symbol.toStringTag) === "Module";
}

export const valueIn = (object: object, name: PropertyKey) => valueFrom(() => Reflect.get(object, name));
