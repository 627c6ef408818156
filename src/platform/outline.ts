import { createHash } from "node:crypto";
import type { Spec } from "../model/spec.ts";
import { Closures } from "../usercode/closures.ts";
import { isWritten } from "../usercode/parts.ts";
import { inspector } from "./inspector.ts";
import { locate } from "./source-locations.ts";

/**
 * A hash of the data that a loaded spec holds, its functions' variables included. The same code can give other data,
 * say by reading a file or the environment. Call it before the spec runs, since a predicate may fill a cache.
 */
export function outlineOf(spec: Spec): string {
  const closures = new Closures(inspector);
  const parts = closures.partsOf(spec);
  // Our own functions would lead to the engine's variables, which differ from thread to thread.
  const { captures } = closures.reachedFrom(
    parts.filter(isWritten).filter((userFunction) => locate({ userFunction })),
  );
  const all = [...parts, ...captures.flatMap(({ value }) => closures.partsOf(value))];
  return hashOf(all.map((part) => (Object(part) === part ? typeof part : `${typeof part} ${String(part)}`)));
}

export function hashOf(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex");
}
