import { randomUUID } from "node:crypto";
import { Queue, QueueEvents } from "bullmq";
import type { Job, JobResult } from "../../check/jobs.ts";
import type { Executor } from "../../check/sweep.ts";
import { UserError } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import type { Spec } from "../../model/spec.ts";
import { SPECS } from "../load-spec.ts";
import { displayPath } from "../source-locations.ts";
import { codeOf, type SpecCode } from "../spec-code.ts";
import { ServerCheckpoint } from "./checkpoint.ts";
import type { Identity } from "./identity.ts";
import { type Announcement, Discovery, type Reply, Server } from "./server.ts";
import { readJobResult } from "./wire.ts";

type Say = (line: string) => void;

/** One run of a sweep on a server: its notice, its queue and its saved progress. */
export class Coordinator {
  readonly executor: QueueExecutor;
  readonly roster: WorkerRoster;
  readonly checkpoint: ServerCheckpoint;
  /** A restart gets a new one, so no job or result of an earlier run can be taken for this run's. */
  private readonly id = randomUUID();
  private readonly discovery: Discovery;
  private readonly notice: Omit<Announcement, "firstWanted">;
  private readonly stop = new AbortController();
  private beating: Promise<void> | undefined;

  private constructor(
    private readonly server: Server,
    spec: Spec,
    identity: Identity,
    interrupt: AbortSignal,
    say: Say,
  ) {
    const code = codeOf.get(spec) as SpecCode;
    const labels = {
      spec: displayPath(code.spec.file),
      automaton: code.automaton && displayPath(code.automaton.file),
    };
    const needed = [code.spec.file.startsWith(SPECS) ? undefined : labels.spec, labels.automaton];
    this.notice = { name: spec.name, identity, labels };
    this.discovery = new Discovery(server);
    this.roster = new WorkerRoster(
      say,
      ["ringleader worker --redis", server.address.shown, ...needed].filter(Boolean).join(" "),
    );
    this.checkpoint = new ServerCheckpoint(server, identity);
    this.executor = new QueueExecutor(server, this.id, this.roster, interrupt);
  }

  static async open(
    url: string,
    spec: Spec,
    identity: Identity,
    interrupt: AbortSignal,
    say: Say,
  ): Promise<Coordinator> {
    const server = await Server.connect(url, say);
    const coordinator = new Coordinator(server, spec, identity, interrupt, say);
    try {
      await coordinator.start(say);
      return coordinator;
    } catch (error) {
      await coordinator.close(false);
      throw server.failure(error);
    }
  }

  async close(finished: boolean): Promise<void> {
    this.stop.abort();
    await this.beating;
    await this.server.briefly(this.checkpoint.close(finished));
    await this.server.briefly(this.executor.close());
    await this.server.briefly(this.discovery.clear(this.id));
    this.server.redis.disconnect();
  }

  private async start(say: Say): Promise<void> {
    await this.beat();
    await this.executor.ready();
    await this.checkpoint.load(say);
    // For the clearing away that it does, in case no worker is left to.
    await this.discovery.read();
    this.beating = this.server.beat(this.stop.signal, () => this.beat());
  }

  private async beat(): Promise<void> {
    await this.discovery.post(this.id, { ...this.notice, firstWanted: this.executor.firstWanted });
    this.roster.hear(await this.discovery.takeReplies(this.id));
    await this.checkpoint.save();
    await this.executor.resend();
  }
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
