// Results as the page shows them.
import type { PropertyResult, SpecResult } from "../../../../check/results.ts";
import type { Spec } from "../../../../model/spec.ts";
import type { Verdict } from "../../../../model/verdict.ts";
import { qualifierText, resultLines, shownVerdict } from "../../../../report/result-text.ts";
import { buildViewModel } from "../../../../report/viewer/build-view-model.ts";
import type { ViewModel } from "../../../../report/viewer/view-model.ts";
import type { Story } from "../../../../trace/story.ts";
import type { Grade } from "../../../course/marking/grade.ts";
import { studentView } from "../../../course/report/feedback.ts";
import type { Driven } from "../../drive/session.ts";

export interface ShownRun {
  readonly story: Story;
  readonly model: ViewModel;
}

export interface Row {
  readonly name: string;
  readonly verdict: Verdict;
  readonly message?: string;
  readonly points?: string;
  readonly run?: ShownRun;
}

export interface Report {
  readonly verdict: Verdict | Grade["status"];
  /** Stands beside the verdict. */
  readonly score?: string;
  readonly summary: readonly string[];
  readonly rows: readonly Row[];
  /** As the command prints it. */
  readonly text?: string;
}

export function shownRun(
  { story, headline, note }: Driven,
  { name, draw, drawMessage, automaton }: Spec,
): ShownRun {
  return {
    story,
    model: buildViewModel(story, {
      title: name,
      draw,
      drawMessage,
      automaton,
      headline,
      notes: note ? [note] : [],
    }),
  };
}

export function reportOf(result: SpecResult, spec: Spec): Report {
  const { scope, message, notes = [], properties, seconds, horizon, seed } = result;
  return {
    verdict: shownVerdict(result),
    summary: [
      message,
      scope && `On ${scope}${qualifierText(result)} (${seconds.toFixed(2)}\u00a0s).`,
      horizon && `The horizon cut some runs, from round ${horizon.min}.`,
      seed !== undefined && `The seed is ${seed}.`,
      ...notes.map((note) => `Note: ${note}.`),
    ].filter((line): line is string => Boolean(line)),
    rows: properties.map((property) => {
      const { name, verdict, message } = property;
      const evidence = evidenceOf(property);
      return { name, verdict, message, run: evidence && shownRun(evidence, spec) };
    }),
    text: resultLines(result, false).join("\n"),
  };
}

function evidenceOf({ name, counterexample, trap, witness }: PropertyResult): Driven | undefined {
  if (counterexample) return counterexample;
  if (trap) return { ...trap, headline: { tone: "undecided", text: "No end can be reached from here" } };
  return witness && { ...witness, headline: { tone: "passes", text: `Reached: ${name}` } };
}

/** The report has only what a student may see. */
export function gradeReportOf(grade: Grade, spec: Spec): Report {
  const view = studentView({ ...grade, origin: "", late: false, notes: [] });
  return {
    verdict: view.status,
    score: `${view.score} of ${view.maxScore}`,
    summary: view.summary,
    rows: view.properties.map(({ name, verdict, message, score, maxScore, counterexample }) => ({
      name,
      verdict,
      message,
      points: `${score}/${maxScore}`,
      run: counterexample && shownRun(counterexample, spec),
    })),
    text: view.log || undefined,
  };
}
