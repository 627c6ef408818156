import {
  Conformance,
  type ConformanceResult,
  type ConformanceSettings,
} from "../../check/real/conformance.ts";
import type { Implementation } from "../../check/real/implementation.ts";
import { requireFunction } from "../../model/validate.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { watchingTimers } from "../../platform/pending-timers.ts";
import { plain } from "../../report/text.ts";
import { withTraps } from "../../usercode/traps.ts";
import {
  callingSpec,
  nameOf,
  refusalFor,
  resolveTarget,
  type SpecArgument,
  withBuiltInsFor,
} from "./target.ts";
import type { ValidateOptions } from "./validate.ts";

export interface ConformanceOptions extends ValidateOptions, ConformanceSettings {}

export async function testImplementation(
  given: SpecArgument,
  implementation: Implementation,
  options: ConformanceOptions,
): Promise<ConformanceResult> {
  try {
    for (const name of ["create", "apply", "observe"])
      requireFunction(Object(implementation)[name], `the implementation's ${name}`);
    const { spec } = await resolveTarget(given, options.automaton);
    const [host, selection] = [nodeHost(options.maxMemory), await withGraphFile(options)];
    const conformance = await callingSpec(spec, host, () =>
      withTraps(() => new Conformance(spec, selection, host)),
    );
    const result = await withBuiltInsFor(spec, host, () =>
      watchingTimers((isPending) => conformance.test(implementation, isPending)),
    );
    return { ...result, message: result.message.split("\n").map(plain).join("\n") };
  } catch (error) {
    return { name: nameOf(given), ...refusalFor(error) };
  }
}
