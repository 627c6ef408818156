import type { Journal } from "../../check/journal.ts";
import type { Executor } from "../../check/sweep.ts";
import { counted } from "../../model/base/words.ts";
import type { Spec } from "../../model/spec.ts";
import { interruptSignal } from "../../platform/interrupt.ts";
import { LocalExecutor } from "../../platform/local-executor.ts";
import type { Settings } from "../../platform/queue/identity.ts";
import { requireQueue } from "../../platform/queue/queue-packages.ts";

export interface BackendOptions {
  /** The URL of a server whose workers do the jobs. */
  readonly redis?: string;
  /** A file to save progress in, and to resume from. */
  readonly checkpoint?: string;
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
export async function openBackend(
  spec: Spec,
  { redis, checkpoint, ...settings }: Settings & BackendOptions,
  say: (line: string) => void,
): Promise<Backend> {
  const local = new LocalExecutor(spec, settings);
  const here: Backend = { executor: local, threads: () => local.threads, close: () => local.close() };
  if (redis === undefined && checkpoint === undefined) return here;
  if (redis !== undefined) requireQueue();
  const identity = (await import("../../platform/queue/identity.ts")).identityOf(spec, settings);
  const file =
    checkpoint === undefined
      ? undefined
      : new (await import("../../platform/queue/checkpoint-file.ts")).CheckpointFile(
          checkpoint,
          identity,
          say,
        );
  const cluster =
    redis === undefined
      ? undefined
      : await (await import("../../platform/queue/coordinator.ts")).Coordinator.open(
          redis,
          spec,
          identity,
          interruptSignal,
          say,
        );
  const journal = (file ?? cluster?.checkpoint)?.journal;
  const done = journal?.stretches.reduce((sum, { chunks }) => sum + chunks, 0);
  if (done) say(`resuming after ${counted(done, "chunk")}`);
  return {
    executor: cluster?.executor ?? local,
    journal,
    threads: () => (cluster ? cluster.roster.threads : local.threads),
    async close(finished) {
      file?.close(finished);
      await (cluster ?? here).close(finished);
    },
  };
}
