import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { InductionCheck } from "../model/check.ts";
import { propertyOf } from "../trace/replay.ts";
import type { Story } from "../trace/story.ts";
import type { Instance } from "./chunks.ts";
import { explain, on } from "./explain.ts";
import { induct, QUICK } from "./induction/induct.ts";
import { counterexampleOf, type InductionSize } from "./results.ts";
import type { PropertyOutcome } from "./tally.ts";

/** What an induction adds to a chunk's result. */
export interface InductionOutcome {
  readonly outcome?: PropertyOutcome;
  /** Absent for a relabelled instance, which is in no count. */
  readonly size?: InductionSize;
  /** Whether the claim was put to the start states, at least. */
  readonly isJudged?: boolean;
  /** The horizon, if it cut a run. */
  readonly cutAt?: number;
}

/** On one instance. A search leaves inductions alone. */
export function decideInduction(
  compiled: CompiledSpec,
  { network, relabelled, schedule }: Instance,
  obligation: Obligation<InductionCheck>,
): InductionOutcome {
  try {
    const { preStates, counterexamples, story, gap, cut } = induct(compiled, obligation, network, {
      limits: schedule && QUICK,
    });
    let outcome: PropertyOutcome | undefined;
    if (story) outcome = { kind: "failed", evidence: { ...counterexampleOf(story, true), relabelled } };
    else if (gap) outcome = { kind: "unknown", message: on(network, describeGap(gap)) };
    return {
      outcome,
      size: relabelled ? undefined : { nodes: network.n, instances: 1, preStates, counterexamples },
      isJudged: true,
      cutAt: cut ? compiled.horizonOn(network) : undefined,
    };
  } catch (error) {
    // A handler may break a rule in a state that only this domain has, which says nothing of other properties.
    if (error instanceof UserError)
      return { outcome: { kind: "errored", message: explain(error, compiled.host, network) } };
    if (!(error instanceof LimitReached)) throw error;
    // Among random networks, one that is too large is passed over.
    if (schedule) return {};
    return { outcome: { kind: "abandoned", message: on(network, error.message), nodes: network.n } };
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
