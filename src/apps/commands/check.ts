// `check` and `costs`, which search every network in a scope.

import { availableParallelism } from "node:os";
import type { SweepOptions } from "../../check/chunk-runner.ts";
import type { Journal } from "../../check/journal.ts";
import type { Selection } from "../../check/plan.ts";
import type { SpecResult } from "../../check/results.ts";
import { type Executor, Sweep } from "../../check/sweep.ts";
import { counted } from "../../model/base/words.ts";
import type { Spec } from "../../model/spec.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { interruptSignal } from "../../platform/interrupt.ts";
import { LocalExecutor } from "../../platform/local-executor.ts";
import { requireQueue } from "../../platform/manifest.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { startPool } from "../../platform/pool.ts";
import { ProgressDisplay, type Screen } from "../../platform/progress.ts";
import type { Settings } from "../../platform/queue/checkpoint.ts";
import { timed } from "../../platform/timeouts.ts";
import { type CommonOptions, type SpecArgument, withTarget } from "./target.ts";

export interface CheckOptions
  extends CommonOptions,
    Omit<Selection, "network" | "graphFile">,
    Omit<SweepOptions, "costs"> {
  /** The most threads to use: all cores by default. A spec passed as an object uses one. */
  readonly workers?: number;
  /** The URL of a server whose workers do the jobs. */
  readonly redis?: string;
  /** A file to save progress in, and to resume from. */
  readonly checkpoint?: string;
}

export function sweep(
  given: SpecArgument,
  options: CheckOptions & SweepOptions,
  progressStream?: Screen,
): Promise<SpecResult> {
  return withTarget(given, options, async (spec) => {
    const settings = await withGraphFile(options);
    // Planning calls the function that gives the networks.
    const search = timed(spec, () => new Sweep(spec, settings, nodeHost(options.maxMemory)));
    const display = progressStream && new ProgressDisplay(progressStream, spec.name, spec.automaton.kind);
    const { executor, journal, threads, close } = await openBackend(spec, settings, display);
    let finished = false;
    try {
      await search.run(
        executor,
        interruptSignal,
        (progress) => display?.onProgress(progress, threads()),
        journal,
      );
      const { verdict, message } = search.result();
      // After a limit such as memory, the next run may get further.
      finished = !interruptSignal.aborted && (message === undefined || verdict === "error");
    } finally {
      display?.close();
      await close(finished);
    }
    return search.result();
  });
}

/** Where a sweep's jobs run, and where its progress is kept. */
interface Backend {
  readonly executor: Executor;
  readonly journal?: Journal;
  threads(): number;
  /** The progress of a sweep that is not `finished` is kept. */
  close(finished: boolean): Promise<void>;
}

/** What only a checkpoint or a server needs is loaded only for them. */
async function openBackend(
  spec: Spec,
  { redis, checkpoint, ...settings }: Settings & Pick<CheckOptions, "redis" | "checkpoint">,
  display?: ProgressDisplay,
): Promise<Backend> {
  const local = new LocalExecutor(spec, settings, display);
  const here: Backend = { executor: local, threads: () => local.threads, close: () => local.close() };
  if (redis === undefined && checkpoint === undefined) return here;
  if (redis !== undefined) requireQueue();
  const say = (line: string) => display?.say(line);
  const { CheckpointFile, identityOf } = await import("../../platform/queue/checkpoint.ts");
  const identity = identityOf(spec, settings);
  const file = checkpoint === undefined ? undefined : new CheckpointFile(checkpoint, identity, say);
  const queue =
    redis === undefined
      ? undefined
      : await (await import("../../platform/queue/coordinator.ts")).coordinate(redis, spec, identity, say);
  const journal = (file ?? queue)?.journal;
  const done = journal?.stretches.reduce((sum, { chunks }) => sum + chunks, 0);
  if (done) say(`resuming after ${counted(done, "chunk")}`);
  return {
    executor: queue?.executor ?? local,
    journal,
    threads: () => (queue ? queue.threads() : local.threads),
    async close(finished) {
      file?.close(finished);
      await (queue ?? here).close(finished);
    },
  };
}

/** Each thread has to warm up, so more would gain little. */
const MAX_SIDE_BY_SIDE = 4;

/** For many specs that take a second or so each. That is too short to share one among threads, so each gets one. */
export async function* sweepSideBySide(
  names: readonly string[],
  options: CheckOptions,
): AsyncGenerator<SpecResult> {
  const pool = startPool(
    "apps/commands/sweep-thread.js",
    Math.min(availableParallelism(), MAX_SIDE_BY_SIDE),
    {},
  );
  const results = names.map((name) => pool.run({ name, options }));
  // Once one has failed, the others fail as the pool is destroyed.
  Promise.allSettled(results);
  try {
    yield* results;
  } finally {
    await pool.destroy();
  }
}
