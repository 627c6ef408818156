import { Queue, QueueEvents } from "bullmq";
import type { Job, JobResult } from "../../check/jobs.ts";
import type { Executor } from "../../check/sweep.ts";
import { UserError } from "../../model/base/errors.ts";
import type { Server } from "./server.ts";
import { readJobResult } from "./wire.ts";
import type { WorkerRoster } from "./worker-roster.ts";

/** Results are merged in order, so each thread needs jobs in reserve while an earlier one is slow. */
const WINDOW = { aThread: 8, least: 16, most: 4096 };
const RESEND_AFTER = 5000;

interface Pending {
  readonly job: Job;
  sentAt: number;
  resolve(result: JobResult): void;
  reject(error: unknown): void;
}

/** Runs jobs on a BullMQ queue. A job may be done twice, but only its first result is taken. */
export class QueueExecutor implements Executor {
  /** Shorter jobs from a hundred cores would keep the coordinator's one thread fully busy. */
  readonly secondsAJob = 0.5;
  private readonly queue: Queue;
  private readonly events: QueueEvents;
  /** By job id, oldest first. */
  private readonly pending = new Map<string, Pending>();
  private readonly watched = new WeakSet<AbortSignal>();
  private sent = 0;

  constructor(
    server: Server,
    id: string,
    private readonly roster: WorkerRoster,
    private readonly interrupt: AbortSignal,
  ) {
    this.queue = new Queue(id, {
      ...server.queueOptions,
      // Results come as events, so the server need not keep a finished job.
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: WINDOW.most } },
    });
    this.events = new QueueEvents(id, { ...server.queueOptions, lastEventId: "0-0", autorun: false });
    // The heartbeat reports a server in trouble, and `resend` makes up for what was lost.
    this.queue.on("error", () => {});
    this.events.on("error", () => {});
    this.events.on("completed", ({ jobId, returnvalue }) =>
      this.settle(jobId, (job) => readJobResult(returnvalue, job)),
    );
    this.events.on("failed", ({ jobId, failedReason }) =>
      this.settle(jobId, () => {
        throw new UserError(`a job failed on the workers: ${failedReason}`);
      }),
    );
    this.dropAllOn(interrupt);
    this.listen();
  }

  /** Jobs with lower numbers are done, or no longer wanted. */
  get firstWanted(): number {
    const [oldest] = this.pending.keys();
    return oldest === undefined ? this.sent : numberOf(oldest);
  }

  /** Fails on a server that BullMQ cannot use. */
  async ready(): Promise<void> {
    await Promise.all([this.queue.waitUntilReady(), this.events.waitUntilReady()]);
  }

  width(): number {
    return Math.min(Math.max(this.roster.threads * WINDOW.aThread, WINDOW.least), WINDOW.most);
  }

  run(job: Job, unwanted: AbortSignal): Promise<JobResult> {
    return new Promise((resolve, reject) => {
      if (this.interrupt.aborted) return resolve({ chunks: [], seconds: 0 });
      const jobId = `job-${this.sent++}`;
      this.pending.set(jobId, { job, sentAt: performance.now(), resolve, reject });
      this.dropAllOn(unwanted);
      this.queue.add("chunks", job, { jobId }).catch(() => {});
    });
  }

  /** The server may have lost a job or its result, say in a restart. It ignores a job that it still has. */
  async resend(): Promise<void> {
    this.listen();
    const now = performance.now();
    const late = [...this.pending].filter(([, { sentAt }]) => now - sentAt > RESEND_AFTER);
    if (late.length === 0) return;
    for (const [, pending] of late) pending.sentAt = now;
    // Clearing a queue away begins by pausing it.
    if (await this.queue.isPaused()) await this.queue.resume();
    await this.queue.addBulk(
      late.map(([jobId, { job }]) => ({ name: "chunks", data: job, opts: { jobId } })),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.events.close(), this.queue.close()]);
  }

  /** It is refused while the events are being read already. */
  private listen(): void {
    this.events.run().catch(() => {});
  }

  private settle(jobId: string, outcome: (job: Job) => JobResult): void {
    const pending = this.pending.get(jobId);
    this.pending.delete(jobId);
    try {
      pending?.resolve(outcome(pending.job));
    } catch (error) {
      pending?.reject(error);
    }
  }

  /** A sweep gives up all the jobs that it has under way at once. */
  private dropAllOn(signal: AbortSignal): void {
    if (this.watched.has(signal)) return;
    this.watched.add(signal);
    signal.addEventListener("abort", () => {
      if (this.pending.size === 0) return;
      for (const jobId of [...this.pending.keys()]) this.settle(jobId, () => ({ chunks: [], seconds: 0 }));
      this.queue.drain().catch(() => {});
    });
  }
}

export function numberOf(jobId: string): number {
  return Number(jobId.slice("job-".length));
}
