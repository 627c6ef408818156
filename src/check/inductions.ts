import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { InductionCheck } from "../model/check.ts";
import { propertyOf } from "../trace/replay.ts";
import type { Story } from "../trace/story.ts";
import type { Instance } from "./chunks.ts";
import { explain, on } from "./explain.ts";
import { induct, QUICK } from "./induction/induct.ts";
import { counterexampleOf } from "./results.ts";
import type { Tally } from "./tally.ts";

/** Makes an induction on one instance, since a search leaves it alone, and tallies it. Returns whether it failed. */
export function decideInduction(
  compiled: CompiledSpec,
  { network, relabelled, schedule }: Instance,
  obligation: Obligation<InductionCheck>,
  tally: Tally,
): boolean {
  const { name } = obligation.property;
  try {
    const { preStates, counterexamples, story, gap, cut } = induct(compiled, obligation, network, {
      limits: schedule && QUICK,
    });
    tally.evaluated.add(name);
    if (cut) tally.cutAt(compiled.horizonOn(network));
    if (!relabelled)
      tally.countInduction(name, { nodes: network.n, instances: 1, preStates, counterexamples });
    if (story)
      tally.record(name, { kind: "failed", evidence: { ...counterexampleOf(story, true), relabelled } });
    else if (gap) tally.record(name, { kind: "unknown", message: on(network, describeGap(gap)) });
    return story !== undefined;
  } catch (error) {
    // A handler may break a rule in a state that only this domain has, which says nothing of other properties.
    if (error instanceof UserError)
      tally.record(name, { kind: "errored", message: explain(error, compiled.host, network) });
    else if (!(error instanceof LimitReached)) throw error;
    // A random run comes with a schedule. Its network is simply passed over if it is too large.
    else if (!schedule)
      tally.record(name, { kind: "abandoned", message: on(network, error.message), nodes: network.n });
    return false;
  }
}

export function describeGap(gap: string): string {
  return `no step breaks it, but a run leaves the domains, so that proves nothing: ${gap}`;
}

/** The induction that a story breaks, if it is that kind of story. */
export function inductionOf(compiled: CompiledSpec, story: Story): Obligation<InductionCheck> | undefined {
  const property = propertyOf(story, compiled.spec);
  const obligation = property && compiled.obligationsOf(property)[0];
  const isInduction = obligation?.check.kind === "induction";
  if (isInduction !== (story.failure?.induction !== undefined)) {
    const change = isInduction ? "is now an induction" : "is no longer an induction";
    throw new UserError(`"${story.failure?.property}" ${change}, so the file does not apply to it`);
  }
  return isInduction ? (obligation as Obligation<InductionCheck>) : undefined;
}
