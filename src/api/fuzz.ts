import { randomInt } from "node:crypto";
import { LimitReached } from "../base/errors.ts";
import { Fuzz } from "../check/fuzz/fuzz.ts";
import { withSmallLoops } from "../check/fuzz/small-loops.ts";
import { type MinimizeOptions, minimizeStory } from "../check/minimize-story.ts";
import type { PropertyResult, SpecResult } from "../check/results.ts";
import { withGraphFile } from "../node/graph-file.ts";
import { nodeHost } from "../node/node-host.ts";
import type { CheckOptions } from "./check.ts";
import { type SpecArgument, withTarget } from "./target.ts";

const DEFAULT_RUNS = 100;

export type SampleOptions = Omit<CheckOptions, "ports" | "redis" | "checkpoint">;

export interface FuzzOptions extends SampleOptions, Omit<MinimizeOptions, "family"> {
  /** 100 by default. */
  readonly runs?: number;
  /** A new one by default. The result has it. */
  readonly seed?: number;
  /** False leaves a failure as it was found. */
  readonly minimize?: boolean;
}

export function sample(given: SpecArgument, options: FuzzOptions): Promise<SpecResult> {
  return withTarget(given, options, async (spec) => {
    const { runs = DEFAULT_RUNS, seed = randomInt(2 ** 31) } = options;
    const host = nodeHost(options.maxMemory);
    const sampling = { ...(await withGraphFile(options)), runs, seed };
    const work = new Fuzz(spec, sampling, host);
    work.run();
    if (options.minimize === false) return work.result();
    const result = withSmallLoops(spec, work.result(), sampling, host);
    const properties = result.properties.map((property): PropertyResult => {
      let { counterexample } = property;
      try {
        counterexample &&= minimizeStory(spec, counterexample.story, options, host);
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
      }
      return counterexample ? { ...property, counterexample } : property;
    });
    return { ...result, properties, seconds: work.result().seconds };
  });
}
