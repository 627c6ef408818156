// The results.json that Gradescope or PrairieLearn reads after it has run the grader on one submission.
import { type GradedSubmission, isMet, wasNotRun } from "../ledger/results.ts";
import { pointsOf } from "../marking/grade.ts";
import { logLines, type StudentView, storyOf, studentView } from "./feedback.ts";

export type Platform = "gradescope" | "prairielearn";

/** PrairieLearn takes 1 MB, and a character may be six bytes of JSON. */
const MAX_CHARACTERS = 140_000;

const UNFINISHED = "The grader did not finish, so this is not a grade. Please tell your instructor.";

/** The text of a platform's `results.json`. */
export function platformResults(platform: Platform, grade: GradedSubmission): string {
  const view = studentView(grade);
  const clip = clipping(Math.floor(MAX_CHARACTERS / (2 * view.properties.length + 3)));
  return json((platform === "gradescope" ? gradescope : prairieLearn)(grade, view, clip));
}

/** The results for when there is no grade. They do not say why, since the reason may quote the assignment. */
export function unfinishedResults(platform: Platform): string {
  return json(
    platform === "gradescope"
      ? { score: 0, output: UNFINISHED, output_format: "text", stdout_visibility: "hidden", tests: [] }
      : { gradable: false, score: 0, format_errors: [UNFINISHED] },
  );
}

type Clip = (lines: readonly string[]) => string;

function gradescope(grade: GradedSubmission, view: StudentView, clip: Clip): object {
  // With the visibility "hidden", the total would still tell their points. This holds it back until grades are
  // published.
  const visibility = "after_published";
  const lumped = hiddenTest(grade, (score, max_score) => ({ score, max_score, visibility }));
  const tests = view.properties.map((property) => ({
    name: property.name,
    name_format: "text",
    score: property.score,
    max_score: property.maxScore,
    status: isMet(property) ? "passed" : "failed",
    output: clip([property.message, "", ...storyOf(property)]),
    output_format: "text",
    visibility: "visible",
  }));
  return {
    score: grade.score,
    output: clip([...view.summary, "", ...logLines(view.log)]),
    // The default would render a student's markup for the instructor.
    output_format: "text",
    stdout_visibility: "hidden",
    tests: [...tests, ...lumped],
  };
}

function prairieLearn(grade: GradedSubmission, view: StudentView, clip: Clip): object {
  const output = clip(logLines(view.log));
  // A submission that is not gradable costs the student no attempt.
  if (wasNotRun(grade)) return { gradable: false, score: 0, format_errors: [clip(view.summary)], output };
  const tests = view.properties.map((property) => ({
    name: property.name,
    points: property.score,
    max_points: property.maxScore,
    message: clip([property.message]),
    output: clip(storyOf(property)),
  }));
  return {
    gradable: true,
    score: grade.maxScore > 0 ? grade.score / grade.maxScore : Number(grade.status === "passed"),
    message: clip(view.summary),
    output,
    // PrairieLearn shows the sum of the tests beside the score, and can keep neither back.
    tests: [...tests, ...hiddenTest(grade, (points, max_points) => ({ points, max_points }))],
  };
}

/** The hidden properties as one test, which has points and nothing else. */
function hiddenTest({ properties }: GradedSubmission, fields: (score: number, most: number) => object) {
  const hidden = properties.filter((property) => property.hidden);
  const { score, maxScore } = pointsOf(hidden);
  return hidden.length > 0 ? [{ name: "Hidden checks", ...fields(score, maxScore) }] : [];
}

/** Cuts a long text in the middle, since the point of a story is at its end. */
function clipping(most: number): Clip {
  return (lines) => {
    const whole = lines.join("\n").trimEnd();
    const half = Math.floor(most / 2);
    const text =
      whole.length <= most ? whole : `${whole.slice(0, half)}\n… (left out) …\n${whole.slice(-half)}`;
    // A platform's database may refuse these, and with them the whole file.
    return text.replace(/[\p{Cs}\0]/gu, "\ufffd");
  };
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
