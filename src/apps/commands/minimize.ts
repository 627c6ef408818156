import { type MinimizeOptions, minimizeStory } from "../../check/minimize-story.ts";
import { NO_SCOPE } from "../../check/plan.ts";
import type { SpecResult } from "../../check/results.ts";
import { errorResult } from "../../check/spec-check.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { describeNetwork } from "../../model/network/notation.ts";
import { NO_EXCEPTION } from "../../model/spec.ts";
import { worst } from "../../model/verdict.ts";
import { withSavedCounterexamples } from "../../platform/save.ts";
import { hasNetwork } from "../../report/story-text.ts";
import { propertyOf } from "../../trace/replay.ts";
import type { CommonOptions } from "./check.ts";
import { open, type ReplayOptions } from "./open.ts";

/** Shrinks a saved counterexample. The file itself is left as it is. */
export async function minimize(
  file: string,
  given: ReplayOptions & CommonOptions & MinimizeOptions = {},
): Promise<SpecResult> {
  let name = file;
  try {
    const { story, spec, provenance, perform } = await open(file, given);
    name = spec.name;
    const startedAt = performance.now();
    const property = propertyOf(story, spec);
    const options = { exhaustive: given.exhaustive, family: given.family };
    const counterexample = await perform("minimize", { story, options }, (host) =>
      minimizeStory(spec, story, options, host),
    );
    const verdict = property?.expectedFalse ? "refuted" : "violated";
    const result: SpecResult = {
      name,
      verdict: worst([verdict]),
      scope: hasNetwork(story) ? describeNetwork(counterexample.story.network) : NO_SCOPE,
      sizes: [],
      properties: [{ name: property?.name ?? NO_EXCEPTION, verdict, counterexample }],
      seconds: Math.round(performance.now() - startedAt) / 1000,
    };
    return given.out === undefined ? result : withSavedCounterexamples(result, provenance, given.out);
  } catch (error) {
    if (error instanceof LimitReached)
      return { ...errorResult(name, error.message), verdict: "inconclusive" };
    if (error instanceof UserError) return errorResult(name, error.message);
    throw error;
  }
}
