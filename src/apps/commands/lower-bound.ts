import { on } from "../../check/explain.ts";
import { analyse, type RingChoice } from "../../check/lower-bound/analyse.ts";
import type { LowerBoundResult } from "../../check/lower-bound/claims.ts";
import { Crash } from "../../check/lower-bound/ring-run.ts";
import { worst } from "../../model/verdict.ts";
import { nodeHost } from "../../platform/node-host.ts";
import {
  type CommonOptions,
  callingSpec,
  nameOf,
  refusalFor,
  resolveTarget,
  type SpecArgument,
} from "./target.ts";

export type LowerBoundOptions = RingChoice & Omit<CommonOptions, "out">;

/** Checks the steps of the Ω(n log n) proof on one ring. Bad input gives the verdict `error`. */
export async function followProof(
  given: SpecArgument,
  options: LowerBoundOptions,
): Promise<LowerBoundResult> {
  let name = nameOf(given);
  const host = nodeHost(options?.maxMemory);
  try {
    const { spec } = await resolveTarget(given, options?.automaton);
    name = spec.name;
    const analysis = await callingSpec(spec, host, () => analyse(spec, options ?? {}, host));
    return { name, verdict: worst(analysis.claims.map(({ verdict }) => verdict)), ...analysis };
  } catch (error) {
    if (error instanceof Crash)
      return { name, verdict: "violated", message: on(error.network, error.message) };
    return { name, ...refusalFor(error) };
  }
}
