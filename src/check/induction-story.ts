// Replaying and minimizing a counterexample to induction. It is no run, so the network is checked again instead.

import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { InductionCheck } from "../model/check.ts";
import type { Topology } from "../model/network/network.ts";
import { sameJson } from "../trace/json.ts";
import { propertyOf } from "../trace/replay.ts";
import { topologyOf } from "../trace/steps.ts";
import type { Story } from "../trace/story.ts";
import { induct } from "./induction/induct.ts";
import { openingOf } from "./induction/record-story.ts";
import { describeGap } from "./inductions.ts";
import type { Rerun } from "./rerun.ts";
import { type Counterexample, counterexampleOf } from "./results.ts";

/** States to step from while minimizing, with each instance counting for some more. */
const BUDGET = 1_500_000;
const AN_INSTANCE = 100;

type PredicateObligation = Obligation<InductionCheck>;

/** The induction that a story breaks, if it is that kind of story. */
export function inductionOf(compiled: CompiledSpec, story: Story): PredicateObligation | undefined {
  const property = propertyOf(story, compiled.spec);
  const obligation = property && compiled.obligationsOf(property)[0];
  const isInduction = obligation?.check.kind === "induction";
  if (isInduction !== (story.failure?.induction !== undefined)) {
    const change = isInduction ? "is now an induction" : "is no longer an induction";
    throw new UserError(`"${story.failure?.property}" ${change}, so the file does not apply to it`);
  }
  return isInduction ? (obligation as PredicateObligation) : undefined;
}

export function rerunInduction(
  compiled: CompiledSpec,
  obligation: PredicateObligation,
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

/** `family` gives every instance that may replace the story's, smallest first. */
export function minimizeInduction(
  compiled: CompiledSpec,
  obligation: PredicateObligation,
  recorded: Story,
  family: (network: Topology) => Iterable<Topology>,
): Counterexample {
  const own = topologyOf(recorded);
  let { story } = induct(compiled, obligation, own, { recorded });
  if (story === undefined) throw new UserError("the step no longer fails, so there is nothing to minimize");
  let left = BUDGET;
  try {
    for (const network of family(own)) {
      if (left <= 0 || (network.n === own.n && network.links > own.links)) break;
      const found = induct(compiled, obligation, network);
      story = found.story ?? story;
      if (found.story) break;
      left -= found.preStates + AN_INSTANCE;
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    left = 0;
  }
  compiled.audit();
  const { nodes, steps } = counterexampleOf(recorded, true);
  const minimality = left > 0 ? "smallest" : "unfinished";
  return { ...counterexampleOf(story, true), minimality, shrunkFrom: { nodes, steps } };
}
