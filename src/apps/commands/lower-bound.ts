import { explain, on } from "../../check/explain.ts";
import { analyse, type RingChoice } from "../../check/lower-bound/analyse.ts";
import type { LowerBoundResult } from "../../check/lower-bound/claims.ts";
import { Crash } from "../../check/lower-bound/ring-run.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { worst } from "../../model/verdict.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { timed } from "../../platform/timeouts.ts";
import type { CommonOptions } from "./check.ts";
import { nameOf, resolveTarget, type SpecArgument, withBuiltInsFor } from "./target.ts";

export type LowerBoundOptions = RingChoice & Omit<CommonOptions, "out">;

/** Checks the steps of the Ω(n log n) proof on one ring. Bad input gives the verdict `error`. */
export async function lowerBound(given: SpecArgument, options: LowerBoundOptions): Promise<LowerBoundResult> {
  let name = nameOf(given);
  const host = nodeHost(options?.maxMemory);
  try {
    const { spec } = await resolveTarget(given, options?.automaton);
    name = spec.name;
    try {
      const analysis = await withBuiltInsFor(spec, host, () =>
        timed(spec, () => analyse(spec, options ?? {}, host)),
      );
      return { name, verdict: worst(analysis.claims.map(({ verdict }) => verdict)), ...analysis };
    } catch (error) {
      throw error instanceof UserError ? new UserError(explain(error, host)) : error;
    }
  } catch (error) {
    if (error instanceof Crash)
      return { name, verdict: "violated", message: on(error.network, error.message) };
    if (error instanceof LimitReached) return { name, verdict: "inconclusive", message: error.message };
    if (error instanceof UserError) return { name, verdict: "error", message: error.message };
    throw error;
  }
}
