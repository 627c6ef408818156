import { createHash } from "node:crypto";
import type { Spec } from "../model/spec.ts";
import { reachedFrom } from "./captures.ts";
import { isWritten, partsOf } from "./parts.ts";
import { locate } from "./source-locations.ts";

/**
 * A hash of the data that a loaded spec holds, its functions' variables included. The same code can give other data,
 * say by reading a file or the environment. Call it before the spec runs, since a predicate may fill a cache.
 */
export function outlineOf(spec: Spec): string {
  const allParts = (value: unknown) => partsOf(value, Infinity);
  const parts = allParts(spec);
  // Our own functions would lead to the engine's variables, which differ from thread to thread.
  const usersOwn = parts.filter(isWritten).filter((userFunction) => locate({ userFunction }));
  const { captures } = reachedFrom(usersOwn, allParts);
  const all = [...parts, ...captures.flatMap((capture) => capture.parts)];
  return hashOf(all.map((part) => (Object(part) === part ? typeof part : `${typeof part} ${String(part)}`)));
}

export function hashOf(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex");
}
