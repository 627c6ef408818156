import { types } from "node:util";
import { range } from "../base/arrays.ts";
import { hiddenValuesOf } from "./closures.ts";

/** A value and what can be reached from it, nearest first, so that two lists differ if anything in them has changed. */
export function partsOf(root: unknown, enough: number, isOpaque?: (part: unknown) => boolean): unknown[] {
  const parts = [root];
  // The traps change some of these.
  const seen = new Set<unknown>([globalThis, process, console, Math, performance]);
  for (let i = 0; i < parts.length && parts.length < enough; i++) {
    const part = parts[i];
    if (Object(part) !== part || seen.has(part) || types.isProxy(part) || types.isModuleNamespaceObject(part))
      continue;
    seen.add(part);
    if (isOpaque?.(part)) continue;
    if (types.isMap(part) || types.isSet(part)) {
      parts.push(part.size);
      for (const entry of part.entries()) if (parts.push(...entry) >= enough) break;
    }
    for (const key of keysOf(part as object, enough)) {
      // A getter is watched but not called, since it may do anything.
      const { value, get, set } = Object.getOwnPropertyDescriptor(part, key) ?? {};
      parts.push(key, get ?? value, set);
    }
    if (mayHideValues(part as object)) parts.push(...hiddenValuesOf(part as object));
    // Methods capture variables too.
    const prototype = Object.getPrototypeOf(part);
    if (typeof prototype?.constructor === "function" && !isNative(prototype.constructor))
      parts.push(prototype);
  }
  return parts;
}

/** Merely listing the keys of a long array takes longer than a small check. */
function keysOf(target: object, enough: number): PropertyKey[] {
  const isLong = (Array.isArray(target) || types.isTypedArray(target)) && target.length > enough;
  return isLong ? ["length", ...range(enough)] : Reflect.ownKeys(target);
}

export function isNative(target: object): boolean {
  return Function.prototype.toString.call(target).endsWith("[native code] }");
}

function mayHideValues(target: object): boolean {
  if (types.isWeakMap(target) || types.isWeakSet(target)) return true;
  const maker = typeof target === "function" ? target : Object.getPrototypeOf(target)?.constructor;
  return (
    typeof maker === "function" &&
    /^class\b.*(#\w|\bextends\b)/s.test(Function.prototype.toString.call(maker))
  );
}
