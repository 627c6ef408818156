import { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { strategiesFor } from "../engine/strategies/list.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import { type InductionCheck, isLiveness, needsSearch, type PropertyDefinition } from "../model/check.ts";
import type { Topology } from "../model/network/network.ts";
import { NO_EXCEPTION, type Spec } from "../model/spec.ts";
import { sameJson } from "../trace/json.ts";
import { recordFailure, recordStory } from "../trace/record-story.ts";
import { chiefFailure, JudgedRun, propertyOf, replayStory, starvedBy } from "../trace/replay.ts";
import { ExhaustiveMinimizer } from "../trace/shrink/exhaustive.ts";
import { FailureSignature } from "../trace/shrink/failure-signature.ts";
import { firstDifference, topologyOf } from "../trace/steps.ts";
import type { Story } from "../trace/story.ts";
import type { Host } from "../usercode/host.ts";
import { withTraps } from "../usercode/traps.ts";
import { induct, openingOf } from "./induction/induct.ts";
import { describeGap, inductionOf } from "./inductions.ts";

interface Replay {
  /** The property that fails or failed. It is empty for a run that was saved with no failure, and still has none. */
  readonly property: string;
  readonly recorded: Story;
  /** What today's code does, as far as it could follow. If only another run still fails, this is that run. */
  readonly story: Story;
  /** The first step that now does something else, where 0 is the start. */
  readonly differsAt?: number;
  /** The strongly fair steps that the recorded loop starves, so that it is no longer a fair run. */
  readonly starves?: readonly string[];
  /** Where the recorded run no longer fails: what a search of every schedule on its network found. */
  readonly otherRuns?: "pass" | "fail" | "unknown";
  /** For a run that passes: whether nothing more can happen in it. */
  readonly ended?: boolean;
}

export type Rerun =
  | (Replay & { readonly status: "fails" | "fixed" | "passes" })
  | (Replay & { readonly status: "diverges"; readonly step: number; readonly message: string });

/** Runs a story against today's code, and says what became of its failure. */
export function rerun(spec: Spec, recorded: Story, host: Host): Rerun {
  return withTraps(() => {
    const compiled = new CompiledSpec(spec, host);
    if (recorded.failure === undefined) return rejudge(compiled, recorded);
    const induction = inductionOf(compiled, recorded);
    if (induction) return rerunInduction(compiled, induction, recorded);
    const outcome = replayStory(compiled, recorded);
    const property = propertyOf(recorded, spec);
    const story = recordStory(compiled, outcome.path, outcome.status === "fails" ? property : undefined);
    const differs = firstDifference(recorded, story);
    const wasFair =
      recorded.loopsTo !== undefined && property && isLiveness(property) && !needsSearch(property);
    const starves = wasFair ? starvedBy(compiled, recorded) : [];
    const base = {
      property: property?.name ?? NO_EXCEPTION,
      recorded,
      story,
      ...(differs >= 0 && { differsAt: differs }),
      ...(starves.length > 0 && { starves }),
    };
    const others =
      outcome.status === "fails" ? undefined : otherRunsOn(compiled, outcome.path.network, property);
    const moved =
      outcome.status === "fixed" &&
      typeof others === "object" &&
      recordFailure(compiled, others.path, property);
    compiled.audit();
    if (outcome.status === "fails") return { status: "fails", ...base };
    const otherRuns = others === "passes" ? "pass" : others === "unknown" ? "unknown" : "fail";
    // A failure that has only moved to another schedule or choice is not fixed.
    if (moved) return { status: "fails", ...base, story: moved, otherRuns };
    if (outcome.status === "fixed" && otherRuns === "unknown" && property && needsSearch(property)) {
      throw new LimitReached("no single run can show whether it still fails, and the search is too large");
    }
    if (outcome.status === "fixed") return { status: "fixed", ...base, otherRuns };
    return { status: "diverges", step: outcome.step, message: outcome.reason, ...base, otherRuns };
  });
}

/** A run that was saved with no failure is judged by every property, as far as it goes. */
function rejudge(compiled: CompiledSpec, recorded: Story): Rerun {
  const run = new JudgedRun(compiled, recorded);
  const findings = run.conclude();
  const error = findings.find((finding) => finding.kind === "errored");
  const story = run.story(chiefFailure(findings));
  compiled.audit();
  const base = { property: story.failure?.property ?? "", recorded, story };
  if (story.failure) return { status: "fails", ...base };
  if (error) throw new UserError(error.message, error.origin);
  const limit = findings.find((finding) => finding.kind === "abandoned");
  if (limit && "message" in limit) throw new LimitReached(limit.message);
  return run.divergence
    ? { status: "diverges", ...run.divergence, ...base }
    : { status: "passes", ...base, ended: run.hasEnded };
}

function otherRunsOn(compiled: CompiledSpec, network: Topology, property: PropertyDefinition | undefined) {
  const search = (sought?: PropertyDefinition) =>
    new ExhaustiveMinimizer(
      compiled,
      new FailureSignature(compiled, sought),
      strategiesFor(compiled.spec),
    ).search(network);
  const found = search(property);
  // What lies past an exception is not known.
  return found === "passes" && property && search() !== "passes" ? "unknown" : found;
}

/** A counterexample to induction is no run, so the induction is made again on its network. */
function rerunInduction(
  compiled: CompiledSpec,
  obligation: Obligation<InductionCheck>,
  recorded: Story,
): Rerun {
  const { story, gap } = induct(compiled, obligation, topologyOf(recorded), { recorded });
  compiled.audit();
  const base = { property: obligation.property.name, recorded };
  if (story === undefined) {
    if (gap) throw new LimitReached(describeGap(gap));
    return { status: "fixed", ...base, story: recorded, otherRuns: "pass" };
  }
  if (openingOf(story) !== openingOf(recorded)) return { status: "fails", ...base, story, otherRuns: "fail" };
  const differsAt = recorded.steps.findIndex((step, at) => !sameJson(step, story.steps[at]));
  return { status: "fails", ...base, story, ...(differsAt >= 0 && { differsAt }) };
}
