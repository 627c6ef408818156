import { LimitReached } from "../../model/base/errors.ts";
import type { Spec } from "../../model/spec.ts";
import type { Host } from "../../usercode/host.ts";
import { type MinimizeOptions, minimizeStory } from "../minimize-story.ts";
import type { PropertyResult, SpecResult } from "../results.ts";
import { Fuzz, type Sampling } from "./fuzz.ts";
import { withSmallLoops } from "./small-loops.ts";

export const DEFAULT_RUNS = 100;

export function fuzzAndMinimize(
  spec: Spec,
  options: Sampling & MinimizeOptions & { readonly minimize?: boolean },
  host: Host,
): SpecResult {
  const work = new Fuzz(spec, options, host);
  work.run();
  if (options.minimize === false) return work.result();
  const result = withSmallLoops(spec, work.result(), options, host);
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
}
