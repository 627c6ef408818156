import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { InductionCheck } from "../model/check.ts";
import type { PropertyOutcome } from "./chunk-result.ts";
import type { Instance } from "./chunks.ts";
import { explain, on } from "./explain.ts";
import { induct, QUICK } from "./induction/induct.ts";
import type { InductionSize } from "./results.ts";
import { counterexampleOf } from "./results.ts";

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
