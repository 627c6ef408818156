// The side of the queue that has a sweep to be done: `check --redis`.
import { randomUUID } from "node:crypto";
import { Queue, QueueEvents } from "bullmq";
import type { Job, JobResult } from "../../check/jobs.ts";
import type { Executor } from "../../check/sweep.ts";
import { UserError } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import type { Spec } from "../../model/spec.ts";
import { interruptSignal } from "../interrupt.ts";
import { SPECS } from "../load-spec.ts";
import { displayPath } from "../source-locations.ts";
import { type SpecCode, specCodes } from "../spec-code.ts";
import { type Identity, ServerCheckpoint } from "./checkpoint.ts";
import { Discovery, type Reply, Server } from "./server.ts";
import { readJobResult } from "./wire.ts";

type Say = (line: string) => void;

/** Starts one run of a sweep on a server: its notice, its queue and its saved progress. */
export async function coordinate(url: string, spec: Spec, identity: Identity, say: Say) {
  const server = await Server.connect(url, say);
  // A restart gets a new id, so no job or result of an earlier run can be taken for this run's.
  const id = randomUUID();
  const code = specCodes.get(spec) as SpecCode;
  const labels = {
    spec: displayPath(code.spec.file),
    automaton: code.automaton && displayPath(code.automaton.file),
  };
  const needed = [code.spec.file.startsWith(SPECS) ? undefined : labels.spec, labels.automaton];
  const howToStart = ["ringleader worker --redis", server.address.shown, ...needed].filter(Boolean).join(" ");
  const discovery = new Discovery(server);
  const roster = new WorkerRoster(say, howToStart);
  const checkpoint = new ServerCheckpoint(server.redis, identity);
  const executor = new QueueExecutor(server, id, roster);
  const stop = new AbortController();
  let beating: Promise<void> | undefined;

  async function heartbeat(): Promise<void> {
    await discovery.post(id, { name: spec.name, identity, labels, firstWanted: executor.firstWanted });
    roster.hear(await discovery.takeReplies(id));
    await checkpoint.save();
    await executor.resend();
  }

  async function close(finished: boolean): Promise<void> {
    stop.abort();
    await beating;
    await server.briefly(checkpoint.close(finished));
    await server.briefly(executor.close());
    await server.briefly(discovery.clear(id));
    server.redis.disconnect();
  }

  try {
    await heartbeat();
    await executor.ready();
    await checkpoint.load(say);
    // Reading clears away what dead coordinators have left, and there may be no worker to do so.
    await discovery.read();
  } catch (error) {
    await close(false);
    throw server.failure(error);
  }
  beating = server.beat(stop.signal, heartbeat);
  return { executor, journal: checkpoint.journal, threads: () => roster.threads, close };
}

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
class QueueExecutor implements Executor {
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
    this.dropAllOn(interruptSignal);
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
      if (interruptSignal.aborted) return resolve({ chunks: [], seconds: 0 });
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

  /** BullMQ refuses this while it is reading the events already, which does no harm. */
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

const FORGET_AFTER = 4000;
const FIRST_COMPLAINT = 3000;
const NEXT_COMPLAINT = 60_000;

/** The workers that have answered a sweep's notice lately, and what the user should hear about them. */
class WorkerRoster {
  threads = 0;
  private readonly members = new Map<string, { threads: number; heardAt: number }>();
  private readonly refusals = new Set<string>();
  private complainAt = performance.now() + FIRST_COMPLAINT;

  constructor(
    private readonly say: (line: string) => void,
    private readonly howToStart: string,
  ) {}

  hear(replies: readonly [string, Reply][]): void {
    const now = performance.now();
    for (const [worker, { threads, refusal }] of replies) {
      if (refusal === undefined) this.members.set(worker, { threads, heardAt: now });
      else if (!this.refusals.has(refusal)) {
        this.refusals.add(refusal);
        this.say(`a worker cannot take this sweep: ${refusal}`);
      }
    }
    for (const [worker, { heardAt }] of this.members)
      if (now - heardAt > FORGET_AFTER) this.members.delete(worker);
    const before = this.threads;
    this.threads = [...this.members.values()].reduce((sum, { threads }) => sum + threads, 0);
    if (this.threads > 0) {
      this.complainAt = now;
      if (this.threads !== before)
        this.say(
          `running on ${counted(this.members.size, "worker")}, with ${counted(this.threads, "thread")}`,
        );
    } else if (now >= this.complainAt) {
      this.complainAt = now + NEXT_COMPLAINT;
      this.say(`no workers are taking this sweep, so it waits. Start one with: ${this.howToStart}`);
    }
  }
}
