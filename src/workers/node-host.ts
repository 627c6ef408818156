import type { Host } from "../semantics/host.ts";
import { defaultMegabytes, memoryGuard } from "./memory-budget.ts";
import { locate, trail } from "./source-locations.ts";
import { watchHandlers, watchPredicates } from "./watch-variables.ts";

export function nodeHost(megabytes = defaultMegabytes()): Host {
  return { checkMemory: memoryGuard(megabytes), locate, trail, watchHandlers, watchPredicates };
}
