import { resolve } from "node:path";
import { explain } from "../../check/explain.ts";
import type { SpecResult } from "../../check/results.ts";
import { errorResult } from "../../check/spec-check.ts";
import type { Automaton } from "../../model/automaton.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { isAutomaton } from "../../model/define-automaton.ts";
import { checkSpec, isSpec, type Spec, withAutomaton } from "../../model/spec.ts";
import { showKind } from "../../model/value/show.ts";
import { loadAutomaton, loadSpec } from "../../platform/load-spec.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { provenanceOf, withSavedCounterexamples } from "../../platform/save.ts";
import { locate, relativePath } from "../../platform/source-locations.ts";
import { timed } from "../../platform/timeouts.ts";
import type { Provenance } from "../../trace/file.ts";
import { withBuiltIns } from "../../usercode/built-ins.ts";
import type { Code } from "../../usercode/code.ts";
import type { Host } from "../../usercode/host.ts";

/** A spec, a bundled name, or a file. */
export type SpecArgument = Spec | string;

/** What a command works on. */
export interface Target {
  readonly spec: Spec;
  readonly provenance: Provenance;
}

export interface CommonOptions {
  /** In place of the spec's own: an automaton, or its file. */
  readonly automaton?: Automaton | string;
  /** The folder to save counterexamples in. Without it, none is saved. */
  readonly out?: string;
  /** In megabytes. By default, half of what the machine or container has. */
  readonly maxMemory?: number;
}

interface TargetOptions extends CommonOptions {
  /** False leaves the witnesses of a bundled spec's false claims out of that folder. The package has its own. */
  readonly saveBundled?: boolean;
}

/** Loads the spec, does the work and saves its counterexamples. A mistake becomes the verdict `error`. */
export async function withTarget(
  given: SpecArgument,
  { automaton, out, saveBundled, maxMemory }: TargetOptions,
  work: (spec: Spec) => Promise<SpecResult>,
): Promise<SpecResult> {
  let name = nameOf(given);
  const host = nodeHost(maxMemory);
  try {
    const { spec, provenance } = await resolveTarget(given, automaton);
    name = spec.name;
    const result = await withBuiltInsFor(spec, host, () => work(spec));
    return out === undefined ? result : withSavedCounterexamples(result, provenance, out, saveBundled);
  } catch (error) {
    const { verdict, message } = refusalFor(error);
    // An error's own stack leads only to whoever started the check. A stack that it was given is a user's function's.
    const isUsers = error instanceof UserError && error.origin.stack !== error.stack;
    const where = isUsers && locate({ stack: error.origin.stack });
    return { ...errorResult(name, where ? `${where}: ${message}` : message), verdict };
  }
}

/** Bad input and limits become verdicts. Any other error is a bug of ours, and is thrown again. */
export function refusalFor(error: unknown): { verdict: "error" | "inconclusive"; message: string } {
  if (error instanceof LimitReached) return { verdict: "inconclusive", message: error.message };
  if (error instanceof UserError) return { verdict: "error", message: error.message };
  throw error;
}

/** For a command that saves no counterexample. Bad input and limits become its verdict. */
export async function answerFor<Result>(
  given: SpecArgument,
  { automaton, maxMemory }: CommonOptions,
  work: (spec: Spec, host: Host) => Promise<Result>,
) {
  let name = nameOf(given);
  try {
    const { spec } = await resolveTarget(given, automaton);
    name = spec.name;
    return await work(spec, nodeHost(maxMemory));
  } catch (error) {
    return { name, ...refusalFor(error) };
  }
}

export async function resolveTarget(given: SpecArgument, automaton?: Automaton | string): Promise<Target> {
  if (typeof given !== "string" && !isSpec(given)) {
    throw new UserError(`expected a spec, a bundled name or a file, not ${showKind(given)}`);
  }
  if (automaton !== undefined && typeof automaton !== "string" && !isAutomaton(automaton))
    throw new UserError(`automaton must be an automaton or a file, not ${showKind(automaton)}`);
  if (typeof given === "string" && !isAutomaton(automaton)) {
    const source = { spec: given, automaton };
    const spec = await loadSpec(source);
    checkSpec(spec);
    return { spec, provenance: provenanceOf(spec.name, source) };
  }
  const base = typeof given === "string" ? await loadSpec({ spec: given }) : given;
  checkSpec(base);
  const other = typeof automaton === "string" ? await loadAutomaton(automaton, base) : automaton;
  const spec = other ? withAutomaton(base, other) : base;
  const file = typeof automaton === "string" ? relativePath(resolve(automaton)) : undefined;
  return {
    spec,
    provenance: { spec: { name: spec.name, inCode: true }, automaton: file },
  };
}

/** Does work that calls the spec's code. A mistake in that code is thrown with its place in the user's file. */
export async function callingSpec<T>(spec: Spec, host: Host, work: () => T): Promise<T> {
  try {
    return await withBuiltInsFor(spec, host, () => timed(spec, work));
  } catch (error) {
    throw error instanceof UserError ? new UserError(explain(error, host)) : error;
  }
}

export function withBuiltInsFor<T>(spec: Spec, host: Host, work: () => T | Promise<T>): Promise<T> {
  let code: Code | undefined;
  return withBuiltIns((name) => {
    code ??= host.codeOf([spec]);
    return code.isPartial || code.words.has(name);
  }, work);
}

export function nameOf(given: SpecArgument): string {
  return typeof given === "string" ? given : String(Object(given).name ?? "spec");
}
