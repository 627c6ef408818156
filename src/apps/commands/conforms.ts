import {
  Conformance,
  type ConformanceResult,
  type ConformanceSettings,
} from "../../check/real/conformance.ts";
import type { Implementation } from "../../check/real/implementation.ts";
import { requireFunction } from "../../model/validate.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { watchingTimers } from "../../platform/pending-timers.ts";
import { plain } from "../../report/text.ts";
import { withTraps } from "../../usercode/traps.ts";
import { answerFor, callingSpec, type SpecArgument, withBuiltInsFor } from "./target.ts";
import type { ValidateOptions } from "./validate.ts";

export interface ConformanceOptions extends ValidateOptions, ConformanceSettings {}

export function testImplementation(
  given: SpecArgument,
  implementation: Implementation,
  options: ConformanceOptions,
): Promise<ConformanceResult> {
  return answerFor(given, options, async (spec, host) => {
    for (const name of ["create", "apply", "observe"])
      requireFunction(Object(implementation)[name], `the implementation's ${name}`);
    const selection = await withGraphFile(options);
    const conformance = await callingSpec(spec, host, () =>
      withTraps(() => new Conformance(spec, selection, host)),
    );
    const result = await withBuiltInsFor(spec, host, () =>
      watchingTimers((isPending) => conformance.test(implementation, isPending)),
    );
    return { ...result, message: result.message.split("\n").map(plain).join("\n") };
  });
}
