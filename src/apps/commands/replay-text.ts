import { match } from "ts-pattern";
import { hasNetwork, nodeNamed, storyLines, storySetting } from "../../report/story-text.ts";
import { indented, plain } from "../../report/text.ts";
import type { ReplayResult } from "./replay.ts";

/** The outcome in a sentence or two. */
export function replaySummary(result: ReplayResult): string[] {
  if (!("story" in result)) return [plain(`${result.status}: ${result.message}`)];
  const { property, recorded, story, differsAt, otherRuns } = result;
  // A counterexample to induction is a step from a state of the domain, and need not be part of any run.
  const noun = recorded.failure?.induction ? "step" : "run";
  const within = noun === "run" && result.spec.horizon !== undefined ? ", within the horizon" : "";
  const headline = match(result)
    .with(
      { status: "diverges" },
      ({ step, message }) => `The automaton now diverges at step ${step}: ${message}.`,
    )
    .with(
      { status: "fails" },
      () => `${recorded.failure ? "Still fails" : "Fails"}: "${property}" ${storySetting(story)}.`,
    )
    .with(
      { status: "passes" },
      () => `The run ${storySetting(story)}${hasNetwork(story) ? "," : ""} breaks no property so far.`,
    )
    .with(
      { status: "fixed" },
      () =>
        `Fixed: the ${noun} ${storySetting(recorded)}${hasNetwork(recorded) ? "," : ""} no longer breaks "${property}".`,
    )
    .exhaustive();
  const change =
    differsAt === undefined
      ? []
      : [`It first differs from the recorded run at ${differsAt === 0 ? "the start" : `step ${differsAt}`}.`];
  const others = match(otherRuns)
    .with("pass", () => [`No ${noun} on this network breaks "${property}" now${within}.`])
    .with("fail", () => [
      result.status === "fails"
        ? `The recorded ${noun} passes, but this other one on its network does not.`
        : `But another run on this network breaks "${property}": check finds it.`,
    ])
    .with("unknown", () => ["The search of this network's other runs did not finish, so one may still fail."])
    .with(undefined, () => [])
    .exhaustive();
  return [headline, ...change, ...others].map(plain);
}

export function replayLines(result: ReplayResult, node?: string): string[] {
  const only = node !== undefined && "story" in result ? nodeNamed(result.story, node) : undefined;
  return [
    ...replaySummary(result),
    ...(result.status === "fails" || result.status === "passes"
      ? ["", ...indented(storyLines(result.story, only))]
      : []),
  ];
}
