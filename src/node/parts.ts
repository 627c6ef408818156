import { types } from "node:util";
import { range } from "../base/arrays.ts";
import { hiddenValuesOf } from "./inspector.ts";
import { valueIn } from "./value-in.ts";

/** Of these, only the fields that users add are watched. The traps and Node itself change the others. */
const BUILT_INS = new Map<unknown, ReadonlySet<string>>(
  [globalThis, Math].map((owner) => [owner, new Set(Object.getOwnPropertyNames(owner))]),
);
const positions = new WeakMap<object, { steps: number }>();

/** A value and what can be reached from it, nearest first, so that two lists differ if anything in them has changed. */
export function partsOf(root: unknown, enough: number, isOpaque?: (part: unknown) => boolean): unknown[] {
  const parts = [root];
  const seen = new Set<unknown>([globalThis.process, console, performance]);
  for (let i = 0; i < parts.length && parts.length < enough; i++) {
    const part = parts[i];
    if (Object(part) !== part || seen.has(part)) continue;
    seen.add(part);
    // A proxy's traps may do anything, so its target and handler are read from behind.
    if (types.isProxy(part)) parts.push(...hiddenValuesOf(part as object));
    if (types.isProxy(part) || isModule(part) || isOpaque?.(part)) continue;
    parts.push(...contentsOf(part as object));
    if (types.isMap(part) || types.isSet(part)) {
      parts.push(BigInt(part.size));
      for (const entry of part.entries()) if (parts.push(...entry) >= enough) break;
    }
    if (types.isDate(part)) parts.push(BigInt(part.getTime() || 0));
    if (isIterator(part as object)) parts.push(BigInt(positionOf(part as Iterator<unknown>)));
    for (const key of keysOf(part as object, enough)) {
      // A getter is watched but not called, since it may do anything.
      const { value, get, set } = Object.getOwnPropertyDescriptor(part, key) ?? {};
      // Only the user's own numbers are listed as numbers, so that they can be picked out.
      parts.push(key, key === "length" && typeof value === "number" ? String(value) : (get ?? value), set);
    }
    if (mayHideValues(part as object)) parts.push(...hiddenValuesOf(part as object));
    // Methods capture variables too.
    const prototype = Object.getPrototypeOf(part);
    if (prototype && isUsersPrototype(prototype)) parts.push(prototype);
  }
  return parts;
}

/** That of a class, or an object that was given to `Object.create`. */
function isUsersPrototype(prototype: object): boolean {
  return isWritten(prototype.constructor) || Object.keys(prototype).length > 0;
}

/** What these hold is in none of their fields. */
function contentsOf(target: object): unknown[] {
  // A prototype is an instance too, but holds nothing.
  if (Object.hasOwn(target, "constructor")) return [];
  if (target instanceof WeakRef) return [target.deref()];
  const buffer = target instanceof DataView ? target.buffer : target;
  return buffer instanceof ArrayBuffer ? [new TextDecoder("latin1").decode(buffer)] : [];
}

/** Merely listing the keys of a long array takes longer than a small check. */
function keysOf(target: object, enough: number): PropertyKey[] {
  const builtIn = BUILT_INS.get(target);
  if (builtIn) return Object.getOwnPropertyNames(target).filter((key) => !builtIn.has(key));
  if (positions.has(target)) return [];
  const isLong = (Array.isArray(target) || types.isTypedArray(target)) && target.length > enough;
  return isLong ? ["length", ...range(enough)] : Reflect.ownKeys(target);
}

function isIterator(target: object): boolean {
  const kind = Object.prototype.toString.call(target);
  return types.isGeneratorObject(target) || (/ Iterator( Helper)?\]$/.test(kind) && "next" in target);
}

/** JavaScript does not tell how far an iterator has come, so its steps are counted from the first look. */
function positionOf(iterator: Iterator<unknown>): number {
  const position = positions.get(iterator) ?? { steps: 0 };
  if (!positions.has(iterator)) {
    positions.set(iterator, position);
    const value = new Proxy(iterator.next, {
      apply(next, self, args) {
        position.steps++;
        return Reflect.apply(next, self, args);
      },
    });
    Reflect.defineProperty(iterator, "next", { value, configurable: true, writable: true });
  }
  return position.steps;
}

export function isNative(target: object): boolean {
  return Function.prototype.toString.call(target).endsWith("[native code] }");
}

export function isWritten(value: unknown): value is object {
  return typeof value === "function" && !isNative(value);
}

export function isModule(value: unknown): boolean {
  return typeof value === "object" && value !== null && valueIn(value, Symbol.toStringTag) === "Module";
}

function mayHideValues(target: object): boolean {
  if (types.isWeakMap(target) || types.isWeakSet(target)) return true;
  if (typeof target === "function" && isNative(target)) return String(target.name).startsWith("bound ");
  const maker = typeof target === "function" ? target : Object.getPrototypeOf(target)?.constructor;
  return (
    typeof maker === "function" &&
    /^class\b.*(#\w|\bextends\b)/s.test(Function.prototype.toString.call(maker))
  );
}
