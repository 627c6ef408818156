import { LimitReached, UserError } from "../base/errors.ts";
import { induct, QUICK } from "../induction/induct.ts";
import type { InductionCheck } from "../model/check.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import type { Obligation } from "../properties/obligation.ts";
import type { ChunkTally } from "./chunk-tally.ts";
import type { Instance } from "./chunks.ts";
import { explain, on } from "./explain.ts";
import { addInduction, counterexampleOf } from "./results.ts";

/** Decides the inductions among the obligations on one instance. A search leaves them alone. */
export function decideInductions(
  compiled: CompiledSpec,
  instance: Instance,
  obligations: readonly Obligation[],
  tally: ChunkTally,
  keepGoing = false,
): void {
  for (const obligation of obligations) {
    // Its domains are finite, so an induction can be made where the search found no end of states.
    if (obligation.check.kind !== "induction" || (tally.stop && tally.stop.kind !== "limit")) continue;
    const { name, expectedFalse } = obligation.property;
    const { network, schedule } = instance;
    try {
      decide(compiled, instance, obligation as Obligation<InductionCheck>, tally);
    } catch (error) {
      // A handler may break a rule in a state that only this domain has, which says nothing of other properties.
      if (error instanceof UserError)
        tally.settle(name, { kind: "error", message: explain(error, compiled.host, network) });
      else if (!(error instanceof LimitReached)) throw error;
      else if (!schedule)
        tally.settle(name, { kind: "abandoned", message: on(network, error.message), nodes: network.n });
    }
    if (tally.answers.get(name)?.kind === "failed" && !expectedFalse && !keepGoing)
      tally.stop = { kind: "violation" };
  }
}

function decide(
  compiled: CompiledSpec,
  { network, relabelled, schedule }: Instance,
  obligation: Obligation<InductionCheck>,
  tally: ChunkTally,
): void {
  const { name } = obligation.property;
  const { preStates, counterexamples, stepped, story, gap, cut } = induct(compiled, obligation, network, {
    limits: schedule && QUICK,
  });
  if (stepped) tally.judged.add(name);
  if (cut) tally.cutAt(compiled.horizonOn(network));
  if (!relabelled) {
    const size = { nodes: network.n, instances: 1, preStates, counterexamples };
    tally.inductions.set(name, addInduction(tally.inductions.get(name), [size]));
  }
  if (story) {
    tally.settle(name, { kind: "failed", counterexample: { ...counterexampleOf(story, true), relabelled } });
  } else if (gap && !tally.answers.has(name)) {
    tally.answers.set(name, { kind: "doubt", message: on(network, describeGap(gap)) });
  }
}

export function describeGap(gap: string): string {
  return `no step breaks it, but a run leaves the domains, so that proves nothing: ${gap}`;
}
