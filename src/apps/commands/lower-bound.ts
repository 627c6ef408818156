import { on } from "../../check/explain.ts";
import { analyse, type RingChoice } from "../../check/lower-bound/analyse.ts";
import type { LowerBoundResult } from "../../check/lower-bound/claims.ts";
import { Crash } from "../../check/lower-bound/ring-run.ts";
import { worst } from "../../model/verdict.ts";
import { answerFor, type CommonOptions, callingSpec, type SpecArgument } from "./target.ts";

export type LowerBoundOptions = RingChoice & Omit<CommonOptions, "out">;

/** Checks the steps of the Ω(n log n) proof on one ring. Bad input gives the verdict `error`. */
export function followProof(given: SpecArgument, options: LowerBoundOptions): Promise<LowerBoundResult> {
  return answerFor(given, options, async (spec, host): Promise<LowerBoundResult> => {
    const { name } = spec;
    try {
      const analysis = await callingSpec(spec, host, () => analyse(spec, options, host));
      return { name, verdict: worst(analysis.claims.map(({ verdict }) => verdict)), ...analysis };
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      return { name, verdict: "violated", message: on(error.network, error.message) };
    }
  });
}
