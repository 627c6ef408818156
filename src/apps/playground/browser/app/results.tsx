import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Report, Row } from "../engine/reports.ts";
import { caveatsOf, whyOutOfDate } from "./caveats.ts";
import { stop } from "./jobs.ts";
import { goTo, mistakeIn } from "./mistakes.ts";
import { job, log, pane, project, report, run, showRun } from "./state.ts";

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
  // On a narrow screen it is below the code, where a verdict with no run to show would go unseen.
  useLayoutEffect(() => {
    if (pane.peek() === "code") document.getElementById("outcome")?.scrollIntoView({ block: "nearest" });
  }, [report.value]);
  if (report.value === undefined) return job.value ? null : <Welcome />;
  const { title, verdict, score, summary, rows, text } = report.value;
  const outOfDate = whyOutOfDate(report.value);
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
        <button
          type="button"
          aria-pressed={own.story === run.value?.story}
          onClick={() => showRun({ ...own, sandboxed: report.value?.title === "Grade" })}
        >
          Show the run
        </button>
      )}
    </li>
  );
}

/** A text, with a way to the line that it names. */
export function Placed({ text }: { text: string }) {
  const mistake = mistakeIn(text);
  return (
    <p class="soft">
      {text}{" "}
      {mistake && (
        <button type="button" class="link" onClick={() => goTo(mistake)}>
          Go to line {mistake.line}
        </button>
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

/** A move takes no time, so while driving it shows only once there is something to wait for. */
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
      <button type="button" id="stop" onClick={stop}>
        Stop
      </button>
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
        <dd>tries random runs on large networks.</dd>
        {graded && <dt>Grade</dt>}
        {graded && <dd>marks your code as the assignment does.</dd>}
        <dt>Drive</dt>
        <dd>makes you the scheduler: you choose which message arrives next.</dd>
      </dl>
      <p class="soft">Ctrl-Enter checks, and Ctrl-Space completes. All of it runs on this computer.</p>
    </div>
  );
}
