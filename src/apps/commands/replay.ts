// `replay` and `minimize`, which work on a saved counterexample.
import { type MinimizeOptions, minimizeStory } from "../../check/minimize-story.ts";
import { NO_SCOPE } from "../../check/plan.ts";
import { type Rerun, rerun } from "../../check/rerun.ts";
import type { SpecResult } from "../../check/results.ts";
import { errorResult } from "../../check/spec-check.ts";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { describeNetwork } from "../../model/network/notation.ts";
import { NO_EXCEPTION, type Spec, withAutomaton } from "../../model/spec.ts";
import { showKind } from "../../model/value/show.ts";
import { worst } from "../../model/verdict.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { readSaved, trustedAutomaton, trustedSpec } from "../../platform/open-saved.ts";
import { readSources } from "../../platform/sandbox/read-sources.ts";
import { withSavedCounterexamples } from "../../platform/save.ts";
import { relativePath } from "../../platform/source-locations.ts";
import { specCodes } from "../../platform/spec-code.ts";
import { hasNetwork, nodeNamed, storyLines, storySetting } from "../../report/story-text.ts";
import { indented, plain } from "../../report/text.ts";
import type { SavedStory } from "../../trace/file.ts";
import { propertyOf } from "../../trace/replay.ts";
import { type Ending, partIn, type Story } from "../../trace/story.ts";
import type { Host } from "../../usercode/host.ts";
import { SandboxPool } from "../course/marking/sandbox-pool.ts";
import type { Tasks } from "../course/marking/tasks.ts";
import {
  type CommonOptions,
  callingSpec,
  refusalFor,
  resolveTarget,
  type SpecArgument,
  type Target,
} from "./target.ts";

export interface ReplayOptions extends Omit<CommonOptions, "out"> {
  /** In place of the spec that the file names. */
  readonly spec?: SpecArgument;
}

export type MinimizeFileOptions = ReplayOptions & CommonOptions & MinimizeOptions;

export type ReplayResult =
  | (Rerun & Pick<Ending, "part" | "within" | "values"> & { readonly spec: Spec })
  | { readonly status: "error" | "inconclusive"; readonly message: string };

/** Runs a saved counterexample against today's code. */
export async function replayFile(file: string, options: ReplayOptions): Promise<ReplayResult> {
  try {
    const { story, spec, perform } = await open(file, options);
    const outcome = await perform("replay", { story }, (host) => rerun(spec, story, host));
    return { spec, ...outcome, ...(outcome.status === "fails" && partIn(outcome.story)) };
  } catch (error) {
    const { verdict: status, message } = refusalFor(error);
    return { status, message };
  }
}

/** Shrinks a saved counterexample. The file itself is left as it is. */
export async function minimizeFile(file: string, given: MinimizeFileOptions): Promise<SpecResult> {
  let name = file;
  try {
    const { story, spec, provenance, perform } = await open(file, given);
    name = spec.name;
    const startedAt = performance.now();
    const property = propertyOf(story, spec);
    const options = { exhaustive: given.exhaustive, family: given.family };
    const counterexample = await perform("minimize", { story, options }, (host) =>
      minimizeStory(spec, story, options, host),
    );
    const verdict = property?.expectedFalse ? "refuted" : "violated";
    const result: SpecResult = {
      name,
      verdict: worst([verdict]),
      scope: hasNetwork(story) ? describeNetwork(counterexample.story.network) : NO_SCOPE,
      sizes: [],
      properties: [{ name: property?.name ?? NO_EXCEPTION, verdict, counterexample }],
      seconds: Math.round(performance.now() - startedAt) / 1000,
    };
    return given.out === undefined ? result : withSavedCounterexamples(result, provenance, given.out);
  } catch (error) {
    return { ...errorResult(name, ""), ...refusalFor(error) };
  }
}

/** A saved counterexample with the code that it is about, ready to run. */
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
  return { ...target, story, perform: (_, __, here) => callingSpec(target.spec, host, () => here(host)) };
}

function openSandboxed({ spec, provenance }: Target, automaton: string, story: SavedStory["story"]): Opened {
  const code = specCodes.get(spec)?.spec;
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
  return {
    spec: withAutomaton(spec, spec.automaton),
    provenance: { ...provenance, automaton: relativePath(automaton), sandboxed: true },
    story,
    perform,
  };
}

/** The outcome in a sentence or two. */
export function replaySummary(result: ReplayResult): string[] {
  if (!("story" in result)) return [plain(`${result.status}: ${result.message}`)];
  const { property, recorded, story, differsAt, starves, otherRuns } = result;
  // A counterexample to induction is a step from a state of the domain, and need not be part of any run.
  const noun = recorded.failure?.induction ? "step" : "run";
  const within = noun === "run" && result.spec.horizon !== undefined ? ", within the horizon" : "";
  const on = (run: Story) => `${storySetting(run)}${hasNetwork(run) ? "," : ""}`;
  const headline =
    result.status === "diverges"
      ? `The automaton now diverges at step ${result.step}: ${result.message}.`
      : {
          fails: `${recorded.failure ? "Still fails" : "Fails"}: "${property}" ${storySetting(story)}.`,
          passes: `The run ${on(story)} breaks no property${result.ended ? ", and has ended" : " so far"}.`,
          fixed: `Fixed: the ${noun} ${on(recorded)} no longer breaks "${property}".`,
        }[result.status];
  const change =
    differsAt === undefined
      ? []
      : [`It first differs from the recorded run at ${differsAt === 0 ? "the start" : `step ${differsAt}`}.`];
  const unfair = starves
    ? [`The recorded loop is not fair: it starves ${listed(starves)}, which strong fairness forbids.`]
    : [];
  const others = {
    pass: `No ${noun} on this network breaks "${property}" now${within}.`,
    fail:
      result.status === "fails"
        ? `The recorded ${noun} passes, but this other one on its network does not.`
        : `But another run on this network breaks "${property}": check finds it.`,
    unknown: "The search of this network's other runs did not finish, so one may still fail.",
  };
  return [headline, ...change, ...unfair, ...(otherRuns ? [others[otherRuns]] : [])].map(plain);
}

export function replayLines(result: ReplayResult, node?: string): string[] {
  const only = node !== undefined && "story" in result ? nodeNamed(result.story, node) : undefined;
  return [
    ...replaySummary(result),
    ...(result.status === "fails" || result.status === "passes"
      ? ["", ...indented(storyLines(result.story, only))]
      : []),
  ];
}
