// `validate` and `conforms`, which compare real code with its model.
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import {
  Conformance,
  type ConformanceResult,
  type ConformanceSettings,
} from "../../check/real/conformance.ts";
import type { Implementation } from "../../check/real/implementation.ts";
import { parseLogs } from "../../check/real/log.ts";
import { type ValidationResult, validateLines } from "../../check/real/validate.ts";
import { describeThrown, UserError } from "../../model/base/errors.ts";
import { requireFunction } from "../../model/validate.ts";
import { encode } from "../../model/value/encode.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { watchingTimers } from "../../platform/pending-timers.ts";
import { plain } from "../../report/text.ts";
import { withTraps } from "../../usercode/traps.ts";
import type { SampleOptions } from "./fuzz.ts";
import { answerFor, callingSpec, type SpecArgument, withBuiltInsFor } from "./target.ts";

export type ValidateOptions = Omit<
  SampleOptions,
  "properties" | "keepGoing" | "reduction" | "workers" | "out"
>;

/** A file, several files, or the lines' objects. */
export type Logs = string | readonly string[] | readonly object[];

export function validateLogs(
  given: SpecArgument,
  logs: Logs,
  options: ValidateOptions,
): Promise<ValidationResult> {
  return answerFor(given, options, async (spec, host) => {
    const lines = parseLogs(textsOf([logs].flat()), spec.automaton.kind);
    const selection = await withGraphFile(options);
    return callingSpec(spec, host, () => withTraps(() => validateLines(spec, lines, selection, host)));
  });
}

/** JSON would write a Set or a Map as `{}`, and `Infinity` as `null`. */
function tagging(key: string, value: unknown): unknown {
  const isNumeric = typeof value === "number" || typeof value === "bigint";
  const isLost = value instanceof Set || value instanceof Map || (isNumeric && !Number.isFinite(value));
  return isLost ? JSON.parse(encode(value, key)) : value;
}

function textsOf(logs: readonly unknown[]): { file: string; text: string }[] {
  const reading = (file: string, read: () => string) => {
    try {
      return { file, text: read() };
    } catch (error) {
      throw new UserError(`${file} cannot be read: ${describeThrown(error)}`);
    }
  };
  if (logs.every((each) => typeof each === "string"))
    return logs.map((file) => reading(file, () => legacyHookDecode(readFileSync(file))));
  return [reading("log", () => logs.map((line) => JSON.stringify(line, tagging)).join("\n"))];
}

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
