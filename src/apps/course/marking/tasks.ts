// What is done with students' code. It runs on a thread of its own, and nowhere else.
import "../../../platform/console-to-stderr.ts";
import { explain } from "../../../check/explain.ts";
import { type MinimizeOptions, minimizeStory } from "../../../check/minimize-story.ts";
import { type Rerun, rerun } from "../../../check/rerun.ts";
import type { Counterexample } from "../../../check/results.ts";
import { type Assignment, isAssignment } from "../../../model/assignment.ts";
import { LimitReached, UserError } from "../../../model/base/errors.ts";
import { type Spec, withAutomaton } from "../../../model/spec.ts";
import { type Compiled, defaultExportOf } from "../../../platform/load-module.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { Sandbox } from "../../../platform/sandbox/sandbox.ts";
import type { Story } from "../../../trace/story.ts";
import type { Findings } from "./evidence.ts";
import { examine } from "./examination.ts";

/** Replaying or minimizing one counterexample may take this many steps. */
const ALLOWANCE = 300_000;

export interface Tasks {
  examine: [{ readonly id: string }, Findings];
  replay: [{ readonly story: Story }, Rerun];
  minimize: [{ readonly story: Story; readonly options: MinimizeOptions }, Counterexample];
}

export type Task = { [Kind in keyof Tasks]: { readonly kind: Kind } & Tasks[Kind][0] }[keyof Tasks] & {
  /** An assignment, or for a counterexample a spec. */
  readonly code: Compiled;
  readonly sources: Sources;
  /** Counts the starts and ends of calls, so it is odd while the student's code runs. */
  readonly pulse: Int32Array;
};

/** Errors are returned as values, since they lose their class on the way out of a thread. */
export type TaskResult =
  { readonly value: Tasks[keyof Tasks][1] } | { readonly mistake: string } | { readonly limit: string };

export type OnFailure = (message: string, id: string) => void;

const loaded = new Map<string, Promise<unknown>>();

export default async function run(task: Task, onFailure?: OnFailure): Promise<TaskResult> {
  Atomics.add(task.pulse, 0, 2);
  if (!loaded.has(task.code.code)) loaded.set(task.code.code, defaultExportOf(task.code));
  const exported = await loaded.get(task.code.code);
  const spec = isAssignment(exported) ? exported.spec : (exported as Spec);
  const sandbox = await Sandbox.around(task.sources, () => Atomics.add(task.pulse, 0, 1));
  try {
    sandbox.load(spec.automaton.kind);
    if (task.kind === "examine") {
      const evidence = examine(exported as Assignment, sandbox, (failure) => onFailure?.(failure, task.id));
      return { value: { evidence, log: sandbox.log } };
    }
    sandbox.begin(ALLOWANCE, undefined, Math.max(...task.story.network.uids));
    const own = withAutomaton(spec, sandbox.automaton);
    if (task.kind === "replay") return { value: rerun(own, task.story, sandbox.host) };
    return { value: minimizeStory(own, task.story, task.options, sandbox.host) };
  } catch (error) {
    if (error instanceof LimitReached) return { limit: error.message };
    if (!(error instanceof UserError)) throw error;
    const mistake = explain(error, sandbox.host);
    return task.kind === "examine" ? { value: { invalid: mistake, log: sandbox.log } } : { mistake };
  }
}
