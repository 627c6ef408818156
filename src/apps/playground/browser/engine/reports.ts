// Results as the page shows them.
import type { SpecResult } from "../../../../check/results.ts";
import type { Spec } from "../../../../model/spec.ts";
import type { Verdict } from "../../../../model/verdict.ts";
import { qualifierText, resultLines } from "../../../../report/result-text.ts";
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

export function shownRun({ story, headline, note }: Driven, { name, draw }: Spec): ShownRun {
  return { story, model: buildViewModel(story, { title: name, draw, headline, notes: note ? [note] : [] }) };
}

export function reportOf(result: SpecResult, spec: Spec): Report {
  const { verdict, scope, message, notes = [], properties, seconds } = result;
  const isRefuted =
    verdict === "holds" && properties.length > 0 && properties.every((each) => each.verdict === "refuted");
  const { horizon, seed } = result;
  return {
    verdict: isRefuted ? "refuted" : verdict,
    summary: [
      message,
      scope && `On ${scope}${qualifierText(result)} (${seconds.toFixed(2)}\u00a0s).`,
      horizon && `The horizon cut some runs, from round ${horizon.min}.`,
      seed !== undefined && `The seed is ${seed}.`,
      ...notes.map((note) => `Note: ${note}.`),
    ].filter((line): line is string => Boolean(line)),
    rows: properties.map(({ name, verdict, message, counterexample, witness, trap }) => ({
      name,
      verdict,
      message,
      run: counterexample
        ? shownRun(counterexample, spec)
        : trap
          ? shownRun(
              { ...trap, headline: { tone: "undecided", text: "No end can be reached from here" } },
              spec,
            )
          : witness && shownRun({ ...witness, headline: { tone: "passes", text: `Reached: ${name}` } }, spec),
    })),
    text: resultLines(result, false).join("\n"),
  };
}

/** Only what a student may see. */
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
