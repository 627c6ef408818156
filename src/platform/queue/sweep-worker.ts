import { Worker } from "bullmq";
import type { Piscina } from "piscina";
import { startThreads } from "../local-executor.ts";
import { numberOf } from "./queue-executor.ts";
import type { Server } from "./server.ts";
import type { Match } from "./spec-registry.ts";
import { packJobResult, readJob } from "./wire.ts";

/** A dead worker's jobs come back after about this long. Searches run in threads, so a live one always renews. */
const LOCK_MILLISECONDS = 10_000;
/** A job that has outlived so many workers is probably what kills them. */
const MOST_DEATHS = 10;

export interface Resources {
  readonly threads: number;
  readonly maxMemory?: number;
}

/** A worker's part in one sweep. Its threads keep their memos from job to job. */
export class SweepWorker {
  done = 0;
  private readonly pool: Piscina;
  private readonly worker: Worker;
  private readonly running = new Map<AbortController, number>();
  private closed = false;

  constructor(
    server: Server,
    id: string,
    private readonly match: Match,
    { threads, maxMemory }: Resources,
  ) {
    this.pool = startThreads(
      { code: match.code, outline: match.outline, options: { ...match.options, maxMemory } },
      threads,
    );
    this.worker = new Worker(id, (job) => this.run(job.data, numberOf(job.id ?? "")), {
      ...server.queueOptions,
      concurrency: threads,
      lockDuration: LOCK_MILLISECONDS,
      lockRenewTime: LOCK_MILLISECONDS / 4,
      stalledInterval: 1000,
      maxStalledCount: MOST_DEATHS,
      runRetryDelay: 1000,
    });
    // A failed job is reported to the coordinator, and a server in trouble by the heartbeat.
    this.worker.on("error", () => {});
    this.pool.on("error", () => {});
  }

  dropBelow(firstWanted: number): void {
    for (const [controller, number] of this.running) if (number < firstWanted) controller.abort();
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.worker.close(true), this.pool.destroy()]);
  }

  private async run(data: unknown, number: number): Promise<object> {
    const controller = new AbortController();
    this.running.set(controller, number);
    try {
      const result = await this.pool.run(readJob(data, this.match.parts), { signal: controller.signal });
      this.done++;
      return packJobResult(result);
    } catch (error) {
      // A job that we are leaving has not failed. Its lock runs out, and another worker takes it.
      if (this.closed) return await new Promise<never>(() => {});
      throw error;
    } finally {
      this.running.delete(controller);
    }
  }
}
