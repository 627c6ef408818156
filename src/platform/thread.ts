// The entry point of a worker thread. It serves one sweep, and keeps its memo from job to job.

import "./thread-streams.ts";
import "./console-to-stderr.ts";
import { setImmediate } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import type { SweepOptions } from "../check/chunk-runner.ts";
import { type Job, type JobResult, JobRunner } from "../check/jobs.ts";
import type { Selection } from "../check/plan.ts";
import { describeThrown, stackOf, UserError } from "../model/base/errors.ts";
import { supplyBuiltIns } from "../usercode/built-ins.ts";
import { nodeHost } from "./node-host.ts";
import { outlineOf } from "./outline.ts";
import { locate } from "./source-locations.ts";
import { type SpecCode, specFrom } from "./spec-code.ts";
import { timedRunner } from "./timeouts.ts";

export interface ThreadData {
  readonly code: SpecCode;
  /** Where the spec was first loaded so long ago that the data it reads may have changed. */
  readonly outline?: string;
  readonly options: Selection & SweepOptions & { readonly maxMemory?: number };
}

supplyBuiltIns();

// A promise that a handler leaves to fail is an error here too, as it is in the command's own thread.
let rejected: string | undefined;
process.on("unhandledRejection", (reason) => {
  const where = locate({ stack: stackOf(reason) });
  rejected ??= `${where ? `${where}: ` : ""}a promise failed with ${JSON.stringify(describeThrown(reason))}`;
});

let runner: Pick<JobRunner, "run"> | undefined;

export default async function run(job: Job): Promise<JobResult> {
  runner ??= await startRunner(workerData);
  const result = runner.run(job);
  // The pool blocks this thread between jobs, so Node gets no other turn to report a rejection.
  await setImmediate();
  if (rejected === undefined) return result;
  const stop = { kind: "error", message: rejected } as const;
  return { ...result, chunks: [{ ...result.chunks[0], complete: false, stop }] };
}

async function startRunner({ code, options, outline }: ThreadData): Promise<Pick<JobRunner, "run">> {
  const spec = await specFrom(code);
  if (outline !== undefined && outlineOf(spec) !== outline)
    throw new UserError("data that the spec reads has changed since the worker started");
  return timedRunner(spec, () => new JobRunner(spec, options, nodeHost(options.maxMemory)));
}
