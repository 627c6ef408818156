// A student hears of a failure as soon as one is found, while the rest is still being graded.
import type { ChunkResult } from "../check/chunk-result.ts";
import type { ChunkRunner } from "../check/chunk-runner.ts";
import type { Part } from "../check/plan.ts";
import type { Assignment } from "../model/assignment.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { describeFailure } from "./scoring.ts";
import { randomTrials } from "./trials.ts";

/** The share of the sampling budget for a glance. */
const GLANCE = 0.1;

export type Listener = (result: ChunkResult) => void;

/** Calls `tell` once, with a sentence about the first failure that the student may see. */
export function onFirstFailure({ spec, hidden }: Assignment, tell: (message: string) => void): Listener {
  const visible = spec.properties.filter(
    ({ name, expectedFalse }) => !expectedFalse && !hidden.includes(name),
  );
  const names = [NO_EXCEPTION, ...visible.map(({ name }) => name)];
  let isTold = false;
  return ({ outcomes }) => {
    for (const outcome of names.map((name) => outcomes.get(name))) {
      if (isTold || outcome?.kind !== "failed") continue;
      isTold = true;
      tell(describeFailure(outcome.evidence));
    }
  };
}

/**
 * Tries the largest random runs ahead of their turn, so that a fault of large networks need not wait for the search.
 * It records nothing. Calls are remembered, so those runs cost less when their turn comes.
 */
export function glance(
  assignment: Assignment,
  part: Part,
  runner: ChunkRunner,
  sandbox: Sandbox,
  listener: Listener,
): void {
  const { allowance, spent } = sandbox;
  const names = part.properties.map(({ name }) => name);
  const steps = assignment.budgets.sampling * GLANCE;
  for (const instance of randomTrials(assignment, part).toReversed()) {
    sandbox.begin(steps - (sandbox.spent - spent), undefined, instance.network.maxUid);
    const result = runner.run(part, [instance], names);
    listener(result);
    const isBroken = assignment.spec.properties.some(
      ({ name }) => result.outcomes.get(name)?.kind === "failed",
    );
    if (result.stop || isBroken) break;
  }
  sandbox.begin(allowance);
}
