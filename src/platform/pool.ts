import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { WorkerOptions } from "node:worker_threads";
import type { Piscina } from "piscina";
import { inBuild } from "./package-root.ts";

/** Threads that give each task to the default export of `module`, which is a path in the build. */
export function startPool(
  module: string,
  threads: number,
  options: Pick<WorkerOptions, "workerData" | "resourceLimits">,
): Piscina {
  const { Piscina: Pool }: typeof import("piscina") = createRequire(import.meta.url)("piscina");
  const built = (path: string) => pathToFileURL(inBuild(path)).href;
  return new Pool({
    filename: built("platform/pool-entry.cjs"),
    argv: [built(module)],
    minThreads: threads,
    maxThreads: threads,
    ...options,
  });
}
