import { computed } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { listed } from "../../../../model/base/words.ts";
import { isCode, looksLikeSpec, reachedFrom } from "../../project.ts";
import { CONTROLS } from "../../settings.ts";
import type { Report, Row } from "../engine/reports.ts";
import { showEvidence, stop } from "./jobs.ts";
import { editedRules, update } from "./projects.ts";
import {
  basis,
  dialog,
  isTyping,
  job,
  log,
  pane,
  place,
  project,
  report,
  run,
  type ShownReport,
  settings,
  showFile,
  whyOutOfDate,
} from "./state.ts";
import { Button } from "./widgets.tsx";

const TONES: Record<Report["verdict"], keyof typeof MARKS> = {
  holds: "holds",
  passed: "holds",
  sampled: "sampled",
  refuted: "refuted",
  violated: "broken",
  failed: "broken",
  invalid: "error",
  error: "error",
  inconclusive: "open",
};

const MARKS = { holds: "✓", sampled: "~", refuted: "✗", broken: "✗", error: "!", open: "?" };

const MEANINGS: Partial<Record<Report["verdict"], string>> = {
  sampled: "No random run failed, which proves nothing.",
  refuted: "These claims are false, as the spec expects.",
};

export function Results() {
  // On a narrow screen this panel is below the code, where a verdict with no run to show would go unseen.
  useLayoutEffect(() => {
    if (pane.peek() === "code" && !isTyping())
      document.getElementById("outcome")?.scrollIntoView({ block: "nearest" });
  }, [report.value]);
  if (report.value === undefined) return job.value ? null : <Welcome />;
  const { title, verdict, score, summary, rows, text } = report.value;
  // An assignment says for itself which networks it is graded on.
  const made = title === "Grade" ? { ...basis.value, code: report.value.basis.code } : report.value.basis;
  const outOfDate = whyOutOfDate(made);
  const isWrong = (row: Row) => Number(row.verdict === "violated" || row.verdict === "error");
  return (
    <div id="results" class={outOfDate && "stale"}>
      <h2 id="outcome" class={TONES[verdict]}>
        {outOfDate ? `Earlier ${title.toLowerCase()}` : title}: <b>{verdict}</b>{" "}
        {score && <span id="score">{score}</span>}
      </h2>
      {(outOfDate ? [outOfDate] : caveatsOf(report.value)).map((line) => (
        <p key={line} class="note">
          {line}
        </p>
      ))}
      {[MEANINGS[verdict] ?? [], summary].flat().map((line) => (
        <Placed key={line} text={line} />
      ))}
      <ul class="rows">
        {rows
          .toSorted((a, b) => isWrong(b) - isWrong(a))
          .map((row) => (
            <Property key={row.name} row={row} />
          ))}
      </ul>
      {text && (
        <Folded
          summary={title === "Grade" ? "What your code logged" : "As the command prints it"}
          text={text}
        />
      )}
    </div>
  );
}

function Property({ row: { name, verdict, message, points, run: own } }: { row: Row }) {
  const { where, detail } = own?.story.failure ?? {};
  return (
    <li class={TONES[verdict]} data-verdict={verdict}>
      <span class="mark" aria-hidden="true">
        {MARKS[TONES[verdict]]}
      </span>
      <b>{name}</b>
      <p class="soft">{[verdict, points].filter(Boolean).join(" · ")}</p>
      {message && <Placed text={message} />}
      {where && <Placed text={`${where}: ${detail}`} />}
      {own && (
        <Button
          aria-pressed={own.story === run.value?.story && pane.value === "run"}
          onClick={() => report.value && showEvidence(own, report.value)}
        >
          Show the run
        </Button>
      )}
    </li>
  );
}

/** The command's flags as its messages advise them. A ring or a graph is typed in the form's main field. */
const ADVICE = new RegExp(
  `(--(?:${[...CONTROLS.flatMap(({ flag, words }) => [...words.map((word) => `${flag} ${word}`), flag]), "ring", "graph"].join("|")})\\b)`,
);

/** Opens the form that has the flag, with the advised value chosen. */
function Advice({ text }: { text: string }) {
  const [flag, word] = text.slice(2).split(" ");
  const follow = () => {
    const control = word && CONTROLS.find((each) => each.flag === flag);
    if (control) update({ settings: control.set(settings.value, word) });
    dialog.value = "network";
  };
  return (
    <Button class="link" onClick={follow}>
      {text.slice(2)}, under Network
    </Button>
  );
}

/** A text, with a way to the line and to the settings that it names. */
export function Placed({ text }: { text: string }) {
  const mistake = mistakeIn(text);
  return (
    <p class="soft">
      {text
        .split(ADVICE)
        .map((piece, place) => (place % 2 === 1 ? <Advice key={place} text={piece} /> : piece))}{" "}
      {mistake && (
        <Button class="link" onClick={() => goTo(mistake)}>
          Go to line {mistake.line}
        </Button>
      )}
    </p>
  );
}

function Folded({ summary, text }: { summary: string; text: string }) {
  return (
    <details>
      <summary>{summary}</summary>
      <pre>{text}</pre>
    </details>
  );
}

export function Log() {
  return log.value.length > 0 ? <Folded summary="What your code logged" text={log.value.join("\n")} /> : null;
}

/** A move takes no time, so while driving this panel shows only once there is something to wait for. */
export function Busy() {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const { title, text, share } = job.value ?? {};
  if (title === "Drive" && seconds === 0) return null;
  return (
    <div id="busy">
      <h2>{title} is running</h2>
      <Button id="stop" onClick={stop}>
        Stop
      </Button>
      <progress aria-label="Progress" value={share} />
      <p class="soft" aria-live="off">
        {text} · {seconds} s
      </p>
    </div>
  );
}

function Welcome() {
  const { name, description, graded } = project.value;
  return (
    <div id="welcome">
      <h2>{name}</h2>
      {description && <p>{description}.</p>}
      <dl>
        <dt>Check</dt>
        <dd>
          tries every small network and every order of events, and draws the smallest run that goes wrong.
        </dd>
        <dt>Fuzz</dt>
        <dd>tries random runs on large networks, or for some seconds on a cluster.</dd>
        {graded && <dt>Grade</dt>}
        {graded && <dd>marks your code as the assignment does.</dd>}
        <dt>Drive</dt>
        <dd>makes you the scheduler: you choose which message arrives next.</dd>
      </dl>
      <p class="soft">
        Ctrl-Enter checks, Ctrl-Space completes, and Escape then Tab leaves the editor. All of it runs on this
        computer.
      </p>
    </div>
  );
}

/** Warnings for a user who may think that other files were checked. */
function caveatsOf({ title, files }: ShownReport): string[] {
  const { spec, automaton, graded } = project.value;
  const used = [spec, automaton ?? []].flat().flatMap((entry) => reachedFrom(entry, files));
  const unused = Object.keys(files).filter((path) => isCode(path) && !used.includes(path));
  const edited = title === "Grade" ? editedRules(project.value) : [];
  return [
    !graded &&
      unused.some((path) => looksLikeSpec(files[path])) &&
      `This is about ${spec}. Choose another spec under Project.`,
    automaton && !graded && `This is about ${automaton}, in place of the spec's own automaton.`,
    unused.length > 0 && `Nothing imports ${listed(unused)}, so that code was not run.`,
    edited.length > 0 &&
      `The assignment has been edited, in ${listed(edited)}, so your real grade may differ.`,
  ].filter((line) => typeof line === "string");
}

/** A place in the code that a report names. */
interface Mistake {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** Finds the place in a text such as "spec.ts:3:7: cause". */
function mistakeIn(text: string): Mistake | undefined {
  const paths = Object.keys(project.value.files).sort((a, b) => b.length - a.length);
  for (const path of paths) {
    const [, line, column, message] = /^(\d+):(\d+):? ?(.*)/s.exec(text.split(`${path}:`)[1] ?? "") ?? [];
    if (line) return { path, line: Number(line), column: Number(column), message: message || text };
  }
  return undefined;
}

/** The report's mistakes in the files that have not been edited since, where its line numbers are still right. */
export const mistakes = computed(() => {
  const { summary = [], rows = [], files = {} } = report.value ?? {};
  const thrown = rows
    .map(({ run }) => run?.story.failure)
    .map((failure) => failure?.where && `${failure.where}: ${failure.detail}`);
  const texts = new Set([...summary, ...rows.map(({ message }) => message), ...thrown]);
  return [...texts]
    .flatMap((text) => (text && mistakeIn(text)) || [])
    .filter(({ path }) => files[path] === project.value.files[path]);
});

function goTo({ path, line, column }: Mistake): void {
  showFile(path);
  place.value = { line, column };
}
