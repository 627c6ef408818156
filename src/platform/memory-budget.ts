import { totalmem } from "node:os";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { LimitReached } from "../model/base/errors.ts";
import { grouped } from "../model/base/words.ts";
import { gauges } from "../usercode/call-limits.ts";
import { checkInterrupt } from "./interrupt.ts";

const MEGABYTE = 2 ** 20;
/** V8 counts this much for young objects in its limit. What a search keeps cannot use it. */
const YOUNG_GENERATION = 48 * MEGABYTE;
/** V8 aborts the process when one array passes about 900 MB, whatever the heap's limit. */
const MEGABYTES_A_CALL = 512;

// The function is taken now, since it is trapped while a user's function runs. Node has the time of one thread from version 22.19.
const cpuUsage = (process as { threadCpuUsage?: typeof process.cpuUsage }).threadCpuUsage ?? process.cpuUsage;

Object.assign(gauges, {
  processorSeconds() {
    const { user, system } = cpuUsage();
    return (user + system) / 1e6;
  },
  // Only this thread's memory counts, so that a call is not blamed for what other threads hold.
  heapMegabytes() {
    const { used_heap_size: used, external_memory: external } = getHeapStatistics();
    return (used + external) / MEGABYTE;
  },
  collectGarbage,
  checkInterrupt,
});
limitCalls();

/** Sets the memory that one call may hold, from the budget of the whole check. */
export function limitCalls(megabytes = defaultMegabytes()): void {
  const heapLimit = getHeapStatistics().heap_size_limit / MEGABYTE;
  gauges.maxMegabytes = Math.floor(Math.min(MEGABYTES_A_CALL, megabytes / 2, heapLimit / 4));
}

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

function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  // Array buffers are released only by the second collection.
  runInNewContext("gc(); gc();");
}
