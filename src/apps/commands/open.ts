// A saved counterexample with the code that it is about, ready to run.

import { explain } from "../../check/explain.ts";
import { UserError } from "../../model/base/errors.ts";
import { withAutomaton } from "../../model/spec.ts";
import { showKind } from "../../model/value/show.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { readSaved, trustedAutomaton, trustedSpec } from "../../platform/open-saved.ts";
import { readSources } from "../../platform/sandbox/read-sources.ts";
import { relativePath } from "../../platform/source-locations.ts";
import { codeOf } from "../../platform/spec-code.ts";
import { timed } from "../../platform/timeouts.ts";
import type { SavedStory } from "../../trace/file.ts";
import type { Host } from "../../usercode/host.ts";
import { SandboxPool } from "../course/marking/sandbox-pool.ts";
import type { Tasks } from "../course/marking/tasks.ts";
import type { CommonOptions } from "./check.ts";
import { resolveTarget, type SpecArgument, type Target, withBuiltInsFor } from "./target.ts";

export interface ReplayOptions extends Omit<CommonOptions, "out"> {
  /** In place of the spec that the file names. */
  readonly spec?: SpecArgument;
}

interface Opened extends Target, Pick<SavedStory, "story"> {
  /** Does the work `here`, or as a task in the sandbox if the automaton is a student's. */
  perform<Kind extends keyof Tasks>(
    kind: Kind,
    details: Tasks[Kind][0],
    here: (host: Host) => Tasks[Kind][1],
  ): Promise<Tasks[Kind][1]>;
}

/** What the caller names is trusted. What only the file names must be bundled, or in the current folder. */
export async function open(file: string, options: ReplayOptions): Promise<Opened> {
  if (typeof file !== "string")
    throw new UserError(`expected the path of a saved run, not ${showKind(file)}`);
  const saved = readSaved(file);
  const { story } = saved;
  const spec = options.spec ?? trustedSpec(saved);
  const automaton = options.automaton ?? trustedAutomaton(saved);
  if (saved.sandboxed && typeof automaton === "string")
    return openSandboxed(await resolveTarget(spec), automaton, story);
  const host = nodeHost(options.maxMemory);
  const target = await resolveTarget(spec, automaton);
  const perform: Opened["perform"] = async (_, __, here) => {
    try {
      return await withBuiltInsFor(target.spec, host, () => timed(target.spec, () => here(host)));
    } catch (error) {
      throw error instanceof UserError ? new UserError(explain(error, host)) : error;
    }
  };
  return { ...target, story, perform };
}

function openSandboxed({ spec, provenance }: Target, automaton: string, story: SavedStory["story"]): Opened {
  const code = codeOf.get(spec)?.spec;
  if (code === undefined)
    throw new UserError(
      "a counterexample from grade runs in the sandbox, which needs its spec by name or file",
    );
  const sources = readSources(automaton);
  const perform: Opened["perform"] = async (kind, details) => {
    const pool = new SandboxPool(1);
    try {
      return await pool.run(kind, code, sources, details);
    } finally {
      await pool.close();
    }
  };
  const own = withAutomaton(spec, spec.automaton);
  return {
    spec: own,
    provenance: { ...provenance, automaton: relativePath(automaton), sandboxed: true },
    story,
    perform,
  };
}
