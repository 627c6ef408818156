import { readFileSync } from "node:fs";
import { getHeapStatistics } from "node:v8";
import { grouped } from "../../base/words.ts";
import { collectGarbage, MEGABYTE } from "../memory-budget.ts";

const MAX_SECONDS = 5;
/** V8 aborts the process when one array passes about 900 MB, whatever the heap's limit. */
const MAX_MEGABYTES = 512;
/** Linux reports processor time in hundredths of a second. */
const TICKS_A_SECOND = 100;

// Taken now, since a user's function may not read the clock, and the meter runs in the middle of one.
const { cpuUsage, uptime } = process;
const { threadCpuUsage } = process as { threadCpuUsage?: typeof cpuUsage };

/** The processor time and memory that one call into a user's code has taken since it was noticed. */
export class CallMeter {
  private seconds = 0;
  private last = { processor: processorSeconds(), clock: uptime() };
  private leastBytes = heapBytes();
  private readonly megabytes: number;

  /** `budget` is the whole check's, in megabytes. */
  constructor(budget: number) {
    const heapLimit = getHeapStatistics().heap_size_limit / MEGABYTE;
    this.megabytes = Math.floor(Math.min(MAX_MEGABYTES, budget / 2, heapLimit / 4));
  }

  /** Says which limit the call has passed, if any. */
  excess(): string | undefined {
    const now = { processor: processorSeconds(), clock: uptime() };
    // The clock caps it where only the time of all threads together is known.
    this.seconds += Math.min(now.processor - this.last.processor, now.clock - this.last.clock);
    this.last = now;
    if (this.seconds > MAX_SECONDS)
      return `it did not return within ${MAX_SECONDS} seconds of processor time. Does a loop never end?`;
    if (this.grownMegabytes() < this.megabytes) return undefined;
    collectGarbage();
    // The margin keeps a call at the very edge from collecting at every look.
    if (this.grownMegabytes() < this.megabytes * 0.8) return undefined;
    return `it took about ${grouped(this.megabytes)} MB of memory without returning. Does a loop allocate for ever?`;
  }

  private grownMegabytes(): number {
    const bytes = heapBytes();
    this.leastBytes = Math.min(this.leastBytes, bytes);
    return (bytes - this.leastBytes) / MEGABYTE;
  }
}

/** Of this thread alone, so that a call is not blamed for what other threads hold. */
function heapBytes(): number {
  const { used_heap_size: used, external_memory: external } = getHeapStatistics();
  return used + external;
}

/** Of this thread where the platform can tell, and otherwise of the process. It stands still while others run. */
export function processorSeconds(): number {
  if (threadCpuUsage === undefined && process.platform === "linux") {
    const stat = readFileSync("/proc/thread-self/stat", "utf8");
    const [user, system] = stat.slice(stat.lastIndexOf(")")).split(" ").slice(12);
    return (Number(user) + Number(system)) / TICKS_A_SECOND;
  }
  const { user, system } = (threadCpuUsage ?? cpuUsage)();
  return (user + system) / 1e6;
}
