import { availableParallelism } from "node:os";
import { requireQueue } from "../../platform/manifest.ts";
import { SpecRegistry } from "../../platform/queue/worker.ts";
import { plain } from "../../report/text.ts";

interface WorkerFlags {
  readonly redis: string;
  readonly workers?: number;
  readonly maxMemory?: number;
}

export async function worker(files: readonly string[], flags: WorkerFlags): Promise<void> {
  requireQueue();
  const { serve } = await import("../../platform/queue/worker.ts");
  const shelf = await SpecRegistry.load(files);
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
  const { redis, workers: threads = availableParallelism(), maxMemory } = flags;
  await serve(redis, shelf, { threads, maxMemory }, stop.signal, (line) => console.error(plain(line)));
}
