import { randomInt } from "node:crypto";
import { DEFAULT_RUNS, fuzzAndMinimize } from "../../check/fuzz/fuzz-and-minimize.ts";
import type { MinimizeOptions } from "../../check/minimize-story.ts";
import type { SpecResult } from "../../check/results.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { ProgressDisplay, type Screen } from "../../platform/progress.ts";
import { timed } from "../../platform/timeouts.ts";
import type { CheckOptions } from "./check.ts";
import { type SpecArgument, withTarget } from "./target.ts";

export type SampleOptions = Omit<CheckOptions, "ports" | "redis" | "checkpoint">;

export interface FuzzOptions extends SampleOptions, Omit<MinimizeOptions, "family"> {
  /** 100 by default. */
  readonly runs?: number;
  /** A new one by default. The result has it. */
  readonly seed?: number;
  /** False leaves a failure as it was found. */
  readonly minimize?: boolean;
}

export function sample(
  given: SpecArgument,
  options: FuzzOptions,
  progressStream?: Screen,
): Promise<SpecResult> {
  return withTarget(given, options, async (spec) => {
    const { runs = DEFAULT_RUNS, seed = randomInt(2 ** 31) } = options;
    const display = progressStream && new ProgressDisplay(progressStream, spec.name, spec.automaton.kind);
    const onRun = (done: number, nodes: number, purpose?: string) =>
      display?.onRun(done, runs, nodes, purpose);
    const sampling = { ...(await withGraphFile(options)), runs, seed, onRun };
    try {
      return timed(spec, () => fuzzAndMinimize(spec, sampling, nodeHost(options.maxMemory)));
    } finally {
      display?.close();
    }
  });
}
