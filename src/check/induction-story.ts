// Replaying and minimizing a counterexample to induction. It is no run, so the network is checked again instead.
import { LimitReached, Mistake } from "../base/errors.ts";
import { induct } from "../induction/induct.ts";
import { openingOf } from "../induction/tell.ts";
import type { InductionCheck } from "../model/check.ts";
import type { Topology } from "../network/network.ts";
import type { Question } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import { sameJson } from "../trace/json.ts";
import { propertyOf } from "../trace/replay.ts";
import { topologyOf } from "../trace/steps.ts";
import type { Story } from "../trace/story.ts";
import { describeGap } from "./inductions.ts";
import type { Rerun } from "./rerun.ts";
import { type Counterexample, counterexampleOf } from "./results.ts";

/** States to step from while minimizing, with each instance counting for some more. */
const BUDGET = 1_500_000;
const AN_INSTANCE = 100;

type Asked = Question<InductionCheck>;

/** The induction that a story breaks, if it is that kind of story. */
export function inductionOf(subject: Subject, story: Story): Asked | undefined {
  const property = propertyOf(story, subject.spec);
  const question = property && subject.questionsOf(property)[0];
  const isInduction = question?.check.kind === "induction";
  if (isInduction !== (story.failure?.induction !== undefined)) {
    const change = isInduction ? "is now an induction" : "is no longer an induction";
    throw new Mistake(`"${story.failure?.property}" ${change}, so the file does not apply to it`);
  }
  return isInduction ? (question as Asked) : undefined;
}

export function rerunInduction(subject: Subject, question: Asked, recorded: Story): Rerun {
  const { story, gap } = induct(subject, question, topologyOf(recorded), { recorded });
  subject.audit();
  const base = { property: question.property.name, recorded };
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
  subject: Subject,
  question: Asked,
  recorded: Story,
  family: (network: Topology) => Iterable<Topology>,
): Counterexample {
  const own = topologyOf(recorded);
  let { story } = induct(subject, question, own, { recorded });
  if (story === undefined) throw new Mistake("the step no longer fails, so there is nothing to minimize");
  let left = BUDGET;
  try {
    for (const network of family(own)) {
      if (left <= 0 || (network.n === own.n && network.links > own.links)) break;
      const found = induct(subject, question, network);
      story = found.story ?? story;
      if (found.story) break;
      left -= found.preStates + AN_INSTANCE;
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    left = 0;
  }
  subject.audit();
  const { nodes, steps } = counterexampleOf(recorded, true);
  const minimality = left > 0 ? "smallest" : "unfinished";
  return { ...counterexampleOf(story, true), minimality, shrunkFrom: { nodes, steps } };
}
