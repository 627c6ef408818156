import { type Rerun, rerun } from "../../check/rerun.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import type { Spec } from "../../model/spec.ts";
import { type Ending, partIn } from "../../trace/story.ts";
import { open, type ReplayOptions } from "./open.ts";

export type ReplayResult =
  | (Rerun & Pick<Ending, "part" | "within"> & { readonly spec: Spec })
  | { readonly status: "error" | "inconclusive"; readonly message: string };

/** Runs a saved counterexample against today's code. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  try {
    const { story, spec, perform } = await open(file, options);
    const outcome = await perform("replay", { story }, (host) => rerun(spec, story, host));
    return { spec, ...outcome, ...(outcome.status === "fails" && partIn(outcome.story)) };
  } catch (error) {
    if (error instanceof LimitReached) return { status: "inconclusive", message: error.message };
    if (error instanceof UserError) return { status: "error", message: error.message };
    throw error;
  }
}
