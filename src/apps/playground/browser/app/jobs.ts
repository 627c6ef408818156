// Running the user's code. A stranger's code runs only after a button or a key has been pressed.
import { batch, effect } from "@preact/signals";
import { sameJson } from "../../../../trace/json.ts";
import { gradedFiles } from "../../hand-in.ts";
import type { Project } from "../../project.ts";
import { optionsOf, type Settings } from "../../settings.ts";
import type { Report, ShownRun } from "../engine/reports.ts";
import {
  basis,
  code,
  gallery,
  isDriving,
  job,
  log,
  notice,
  pane,
  project,
  report,
  run,
  type Subject,
  settings,
  showRun,
} from "./state.ts";
import { compiler, prepareSandbox, Refused, type Sandbox, Stopped, takeSandbox } from "./workers.ts";

const MAX_LOG_LINES = 201;

let current: Sandbox | undefined;

const subject = (title: string): Subject => ({ title, files: project.value.files, basis: basis.value });

/** Ends whatever is running, and says nothing of it. */
export function abandon(): void {
  current?.stop();
  current = undefined;
  job.value = undefined;
  isDriving.value = false;
}

export function stop(): void {
  if (job.value === undefined) return;
  const { title, afterStop } = job.value;
  const summary = "It was stopped before it had finished, so nothing is known.";
  abandon();
  afterStop?.();
  if (afterStop) notice.value = { text: summary };
  else report.value = { ...subject(title), verdict: "inconclusive", summary: [summary], rows: [] };
  prepareSandbox();
}

/** The checksum of the code that the user last set running. */
let startedCode: string | undefined;

export function freshSandbox(): Sandbox {
  abandon();
  startedCode = code.value;
  current = takeSandbox();
  current.listener = {
    progress({ text, share }) {
      const isKnown = typeof share === "number" && Number.isFinite(share);
      if (job.value)
        job.value = { ...job.value, text: String(text), share: isKnown ? share : job.value.share };
    },
    log(line) {
      if (log.value.length < MAX_LOG_LINES) log.value = [...log.value, String(line)];
    },
  };
  log.value = [];
  notice.value = undefined;
  return current;
}

/** Shows `work` as under way, and what went wrong if it fails. */
export async function attempt(title: string, sandbox: Sandbox, work: () => Promise<void>): Promise<void> {
  const about = subject(title);
  job.value = { title, text: "Starting" };
  try {
    await work();
  } catch (error) {
    if (error instanceof Stopped || sandbox !== current) return;
    abandon();
    const failed: Report =
      error instanceof Refused
        ? error.report
        : { verdict: "error", summary: [(error as Error).message], rows: [] };
    showReport(about, failed);
  } finally {
    if (sandbox === current) job.value = undefined;
    prepareSandbox();
  }
}

const compile = async (files: Project["files"], file: string) =>
  (await compiler()).call("compile", files, file);

export async function load(sandbox: Sandbox, loaded: Project): Promise<void> {
  const spec = await compile(loaded.files, loaded.spec);
  // A student's code sees only the files that a zip would hold, so it cannot pass by importing the reference.
  const visible = loaded.graded ? gradedFiles(loaded) : loaded.files;
  const automaton = loaded.automaton ? await compile(visible, loaded.automaton) : undefined;
  await sandbox.ask("load", { spec, automaton });
}

export function showEvidence(found: ShownRun, { title, basis }: Subject): void {
  showRun({ ...found, basis, sandboxed: title === "Grade" });
}

function showReport(about: Subject, result: Report): void {
  const rows = result.rows.filter((row) => row.run?.story.failure);
  const failure = (rows.find(({ verdict }) => verdict === "violated") ?? rows.at(0))?.run;
  batch(() => {
    report.value = { ...result, ...about };
    if (failure) showEvidence(failure, about);
    else if (result.verdict === "error") pane.value = "code";
  });
}

function judge(
  title: string,
  work: (sandbox: Sandbox, project: Project, settings: Settings) => Promise<Report>,
): Promise<void> {
  const [sandbox, judged, chosen, about] = [freshSandbox(), project.value, settings.value, subject(title)];
  // An earlier failure must not stand beside a verdict on other code.
  batch(() => {
    [report.value, run.value, pane.value] = [undefined, undefined, "code"];
  });
  return attempt(title, sandbox, async () => {
    const result = await work(sandbox, judged, chosen);
    abandon();
    showReport(about, result);
  });
}

export const check = () =>
  judge("Check", async (sandbox, judged, chosen) => {
    await load(sandbox, judged);
    return sandbox.ask("check", optionsOf(chosen));
  });

export const fuzz = () =>
  judge("Fuzz", async (sandbox, judged, chosen) => {
    await load(sandbox, judged);
    return sandbox.ask("fuzz", optionsOf(chosen), Math.floor(Math.random() * 2 ** 31));
  });

export const grade = () =>
  judge("Grade", async (sandbox, judged) => {
    const sources = { entry: judged.automaton ?? judged.spec, files: gradedFiles(judged) };
    return sandbox.ask("grade", await compile(judged.files, judged.spec), sources);
  });

/** Has the spec label a recorded run, unless the run is of other code, or the code is a stranger's that nobody has started. */
effect(() => {
  const [shown, loaded] = [run.value, project.peek()];
  if (shown === undefined || shown.model || (shown.basis.code ?? code.peek()) !== code.peek()) return;
  if (startedCode !== code.peek() && !gallery.peek().some(({ files }) => sameJson(files, loaded.files)))
    return;
  const sandbox = takeSandbox();
  load(sandbox, loaded)
    .then(() => sandbox.ask("draw", shown.story))
    .then((model) => {
      if (run.value === shown) run.value = { ...shown, model };
    })
    // The plain picture stays, and Check or Drive will say what is wrong.
    .catch(() => {});
  return () => sandbox.stop();
});
