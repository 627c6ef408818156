// The worker in which users' code runs. It loads one spec, so nothing that the code leaves behind meets the next.
import { recordedHeadline } from "../../../../report/viewer/headline.ts";
import "./globals.ts";
import "./console.ts";
import { explain } from "../../../../check/explain.ts";
import { fuzzAndMinimize } from "../../../../check/fuzz.ts";
import { type Job, JobRunner } from "../../../../check/jobs.ts";
import { Sweep } from "../../../../check/sweep.ts";
import { isAssignment } from "../../../../model/assignment.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../../../../model/base/errors.ts";
import { counted, grouped } from "../../../../model/base/words.ts";
import { isAutomaton } from "../../../../model/define-automaton.ts";
import type { Environment } from "../../../../model/network/environment.ts";
import { isSpec, type Spec, withAutomaton } from "../../../../model/spec.ts";
import type { Compiled } from "../../../../platform/load-module.ts";
import type { Sources } from "../../../../platform/sandbox/guest-code.ts";
import { type SpecCode, specIn } from "../../../../platform/spec-code.ts";
import type { Story } from "../../../../trace/story.ts";
import type { Findings } from "../../../course/marking/evidence.ts";
import { gradeFrom } from "../../../course/marking/scoring.ts";
import runTask from "../../../course/marking/tasks.ts";
import type { OfferedMove, Picks } from "../../drive/offers.ts";
import { type Driven, Session } from "../../drive/session.ts";
import type { Options } from "../../settings.ts";
import { Channel, whenConnected } from "../channel.ts";
import { heartbeat, nodeHost } from "./host.ts";
import { defaultExportOf } from "./load-module.ts";
import { link, reportProgress } from "./page-link.ts";
import { gradeReportOf, type Report, reportOf, shownRun } from "./reports.ts";

const host = nodeHost();
let spec: Spec;
let started: Session | undefined;

const session = () => (started ??= new Session(spec, host));
const shown = (driven: Driven) => shownRun(driven, spec);

const methods = {
  async load(code: SpecCode): Promise<void> {
    const own = specIn(await defaultExportOf(code.spec));
    if (!isSpec(own)) throw wrongExport(code.spec, "spec({ … })");
    spec = own;
    if (code.automaton === undefined) return;
    const automaton = await defaultExportOf(code.automaton);
    if (!isAutomaton(automaton)) throw wrongExport(code.automaton, `${own.automaton.kind}({ … })`);
    spec = withAutomaton(own, automaton);
  },

  async check(options: Options): Promise<Report> {
    const sweep = new Sweep(spec, options, host);
    let runner: JobRunner | undefined;
    const run = async (job: Job) => {
      runner ??= new JobRunner(spec, options, host);
      return runner.run(job);
    };
    await sweep.run({ width: () => 1, run }, new AbortController().signal, ({ nodes, done, total }) =>
      reportProgress(() => ({ text: `Networks of ${counted(nodes, "node")}`, share: done / total })),
    );
    return reportOf(sweep.result(), spec);
  },

  fuzz(options: Options, seed: number): Report {
    const onRun = (done: number, share: number, nodes: number) =>
      reportProgress(() => ({
        text: `Run ${done + 1}, on ${counted(nodes, "node")}`,
        share,
      }));
    return reportOf(fuzzAndMinimize(spec, { ...options, seed, onRun }, host), spec);
  },

  async grade(code: Compiled, sources: Sources): Promise<Report> {
    const assignment = await defaultExportOf(code);
    if (!isAssignment(assignment)) throw wrongExport(code, "assignment({ spec, … })");
    const pulse = new Int32Array(1);
    heartbeat.listener = () =>
      reportProgress(() => ({ text: `${grouped(pulse[0] >> 1)} calls of your code` }));
    const result = await runTask({ kind: "examine", id: "you", code, sources, pulse });
    if (!("value" in result))
      throw "limit" in result ? new LimitReached(result.limit) : new Error(result.mistake);
    const grade = gradeFrom(assignment, "you", result.value as Findings);
    return gradeReportOf(grade, withAutomaton(assignment.spec, assignment.spec.automaton));
  },

  draw: (story: Story) => shown({ story, headline: recordedHeadline(story) }).model,
  start: (options: Options, variant: number) => shown(session().start(options, variant)),
  adopt: (story: Story) => shown(session().adopt(story)),
  restart: (story: Story) => shown(session().restart(story)),
  allow: (story: Story, changes: Environment) => shown(session().allow(story, changes)),
  take: (story: Story, step: number, move: OfferedMove) => shown(session().take(story, step, move)),
  positionAt: (story: Story, step: number, picks: Picks) => session().positionAt(story, step, picks),

  failureFrom(story: Story, step: number) {
    const found = session().failureFrom(story, step);
    return typeof found === "string" ? found : shown(found);
  },
};

export type Engine = typeof methods;

/** What the page gets for each call: the result, or the report of why there is none. */
export type Answer = { readonly value: unknown } | { readonly refusal: Report };

function wrongExport({ file }: Compiled, wanted: string): UserError {
  return new UserError(`${file}: the default export must be ${wanted}`, { stack: "" });
}

// A promise that a handler leaves to fail is an error, as it is for the command.
let rejected: UserError | undefined;
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  const { reason } = event;
  rejected ??= new UserError(`a promise failed with ${JSON.stringify(describeThrown(reason))}`, {
    stack: stackOf(reason),
  });
});

const later = setTimeout.bind(globalThis);

function answering(method: (...args: never[]) => unknown) {
  return async (...args: never[]): Promise<Answer> => {
    try {
      const value = await method(...args);
      // A rejection is reported in a task of its own, which is queued at the end of this one.
      for (const _ of [1, 2]) await new Promise((resume) => later(resume));
      if (rejected) throw rejected;
      return { value };
    } catch (error) {
      const isLimit = error instanceof LimitReached || /allocation failed/.test(describeThrown(error));
      const cause =
        error instanceof UserError || error instanceof LimitReached
          ? explain(error, host)
          : describeThrown(error);
      return { refusal: { verdict: isLimit ? "inconclusive" : "error", summary: [cause], rows: [] } };
    }
  };
}

whenConnected((port) => {
  const answers = Object.entries(methods).map(([name, method]) => [name, answering(method)]);
  link.page = new Channel(port, Object.fromEntries(answers));
});
