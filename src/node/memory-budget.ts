import { totalmem } from "node:os";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { LimitReached } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { checkInterrupt } from "./interrupt-flag.ts";

export const MEGABYTE = 2 ** 20;
/** V8 counts this much for young objects in its limit. What a search keeps cannot use it. */
const YOUNG_GENERATION = 48 * MEGABYTE;

/** Half of what the machine or the container has. */
export function defaultMegabytes(): number {
  return Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 / MEGABYTE);
}

/** Guards both the process's budget and V8's own heap limit, which would end the process with no report. */
export function memoryGuard(megabytes: number): (bytes: number) => void {
  const excess = (bytes: number, share: number): string | undefined => {
    if (process.memoryUsage.rss() + bytes > megabytes * MEGABYTE * share) {
      return `the memory budget of ${grouped(megabytes)} MB is spent (--max-memory)`;
    }
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    if (used < (limit - YOUNG_GENERATION) * 0.7 * share) return undefined;
    return `Node's heap memory of ${grouped(Math.round(limit / MEGABYTE))} MB is nearly full (--max-old-space-size)`;
  };
  return (bytes) => {
    checkInterrupt();
    if (excess(bytes, 1) === undefined) return;
    collectGarbage();
    // Asking for a margin keeps a search at the very edge from collecting on every call.
    const reason = excess(bytes, 0.95);
    if (reason) throw new LimitReached(reason);
  };
}

export function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  // Array buffers are released only by the second collection.
  runInNewContext("gc(); gc();");
}
