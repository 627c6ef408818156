import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import type { Progress } from "../check/chunk-queue.ts";
import { type Job, type JobResult, JobRunner } from "../check/jobs.ts";
import type { Executor } from "../check/sweep.ts";
import type { Spec } from "../model/spec.ts";
import type { Host } from "../usercode/host.ts";
import { noticeInterrupt } from "./interrupt.ts";
import { nodeHost } from "./node-host.ts";
import { startPool } from "./pool.ts";
import { type SpecCode, specCodes } from "./spec-code.ts";
import type { ThreadData } from "./thread.ts";
import { timedRunner } from "./timeouts.ts";

/** A thread takes about a quarter of a second to start, and has to fill a memo of its own. */
const WORTH_THREADS = { spent: 0.3, left: 2.5, candidates: 20_000 };
/** Until so many seconds are spent the code is cold and the memo empty, so the estimate is far too high. */
const WARM_UP = 1.5;
/** Jobs finish out of order but are merged in order, so each thread needs some in reserve. */
const JOBS_A_THREAD = 4;

/** Runs jobs in this thread until it is clear that more threads would pay. */
export class LocalExecutor implements Executor {
  readonly threads: number;
  private here: Pick<JobRunner, "run"> | undefined;
  private pool: Piscina | undefined;

  constructor(
    private readonly spec: Spec,
    private readonly options: ThreadData["options"] & { readonly workers?: number },
    private readonly listener: Pick<Host, "onStates" | "onSearch" | "onGrowth"> = {},
  ) {
    // A spec that came as an object cannot be sent to another thread.
    this.threads = specCodes.has(spec) ? (options.workers ?? availableParallelism()) : 1;
  }

  width({ spent, left, total, done }: Progress): number {
    const isLong =
      spent > WORTH_THREADS.spent && left * Math.min(1, spent / WARM_UP) ** 2 > WORTH_THREADS.left;
    // The smallest networks come first and most often fail, so they are tried before any thread starts.
    const isLarge = total - done > WORTH_THREADS.candidates && spent > WORTH_THREADS.spent / 3;
    if (this.threads > 1 && (isLong || isLarge))
      this.pool ??= this.moveToThreads(specCodes.get(this.spec) as SpecCode);
    return this.pool ? this.threads * JOBS_A_THREAD : 1;
  }

  async run(job: Job, unwanted: AbortSignal): Promise<JobResult> {
    setMaxListeners(0, unwanted);
    const result: JobResult = await (this.pool?.run(job, { signal: unwanted }) ?? this.runHere(job));
    noticeInterrupt();
    return result;
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  private runHere(job: Job): JobResult {
    const { spec, options } = this;
    const { onStates, onSearch, onGrowth } = this.listener;
    const host = () => ({ ...nodeHost(options.maxMemory), onStates, onSearch, onGrowth });
    this.here ??= timedRunner(spec, () => new JobRunner(spec, options, host()));
    return this.here.run(job);
  }

  private moveToThreads(code: SpecCode): Piscina {
    this.here = undefined;
    return startThreads({ code, options: this.options }, this.threads);
  }
}

export function startThreads(workerData: ThreadData, threads: number): Piscina {
  return startPool("platform/thread.js", threads, { workerData });
}
