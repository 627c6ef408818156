import type { SweepOptions } from "../../check/chunk-runner.ts";
import type { Selection } from "../../check/plan.ts";
import type { SpecResult } from "../../check/results.ts";
import { Sweep } from "../../check/sweep.ts";
import type { Automaton } from "../../model/automaton.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { interruptSignal } from "../../platform/interrupt.ts";
import { LocalExecutor } from "../../platform/local-executor.ts";
import { ProgressDisplay, type Screen } from "../../platform/progress.ts";
import { timed } from "../../platform/timeouts.ts";
import { type BackendOptions, openBackend } from "./backend.ts";
import { type SpecArgument, withTarget } from "./target.ts";

export interface CommonOptions {
  /** In place of the spec's own: an automaton, or its file. */
  readonly automaton?: Automaton | string;
  /** The folder to save counterexamples in. Without it, none is saved. */
  readonly out?: string;
  /** In megabytes. By default, half of what the machine or container has. */
  readonly maxMemory?: number;
}

export interface CheckOptions
  extends CommonOptions,
    Omit<Selection, "network" | "graphFile">,
    Omit<SweepOptions, "costs">,
    BackendOptions {
  /** The most threads to use: all cores by default. A spec passed as an object uses one. */
  readonly workers?: number;
}

export function sweep(
  given: SpecArgument,
  options: CheckOptions & SweepOptions,
  progressStream?: Screen,
): Promise<SpecResult> {
  return withTarget(given, options, async (spec) => {
    const settings = await withGraphFile(options);
    // Planning calls the function that gives the networks.
    const search = timed(spec, () => new Sweep(spec, settings));
    const display = progressStream && new ProgressDisplay(progressStream, spec.name, spec.automaton.kind);
    const { executor, journal, threads, close } = await openBackend(spec, settings, (line) =>
      display?.say(line),
    );
    if (executor instanceof LocalExecutor) executor.listener = display;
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
