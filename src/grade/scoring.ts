import { match } from "ts-pattern";
import { counted, listed, nodeRange } from "../base/words.ts";
import type { Counterexample } from "../check/results.ts";
import type { Assignment } from "../model/assignment.ts";
import type { PropertyDefinition } from "../model/check.ts";
import { isReachability } from "../model/check.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import { conclusion, storySetting } from "../report/story-text.ts";
import { type Coverage, type Evidence, needsEnd } from "./evidence.ts";
import { type Grade, type GradedProperty, pointsOf, type Status } from "./grade.ts";

const MAX_SETTING = 160;
const TOO_COSTLY =
  "Too little could be tried within the budget: is a state very large, or a handler very slow?";

type Finding = Pick<GradedProperty, "verdict" | "message" | "counterexample"> & {
  readonly earns: boolean;
  /** It loses its points with nothing to show for it, so the instructor should look. */
  readonly isUnproven?: boolean;
};

/** A grade for a submission that could not be examined, or not to the end. It earns nothing. */
export function ungraded(
  assignment: Assignment,
  id: string,
  status: "invalid" | "inconclusive",
  message: string,
  log = "",
): Grade {
  const verdict = status === "invalid" ? "error" : "inconclusive";
  const properties = assignment.spec.properties.map(({ name }) =>
    marked(assignment, name, { verdict, message: "It was not checked.", earns: false }),
  );
  return {
    id,
    status,
    ...pointsOf(properties),
    message,
    studentMessage: message,
    properties,
    log,
    flagged: status === "inconclusive",
  };
}

export function score(assignment: Assignment, id: string, evidence: Evidence, log: string): Grade {
  const { answers, signs } = evidence;
  const crash = answers.get(NO_EXCEPTION);
  const missing = signs.filter(
    ({ name }) =>
      answers.get(name)?.kind !== "failed" && answers.get(name)?.kind !== "reached" && !evidence.isThin(name),
  );
  const idle =
    missing.length === 0
      ? undefined
      : `it never ${listed(missing.map(({ name }) => name)).replace(/ and (?!.* and )/, " or ")}`;
  // Under a horizon, a run that loops is still judged where the horizon cuts it.
  const loops =
    assignment.spec.horizon === undefined &&
    assignment.spec.properties.some(({ name, expectedFalse }) => {
      const answer = answers.get(name);
      return !expectedFalse && answer?.kind === "failed" && answer.counterexample.story.loopsTo !== undefined;
    });
  const findings = assignment.spec.properties.map((property) => findingOn(property, evidence, loops));
  const properties = assignment.spec.properties.map((property, place) => {
    const finding = findings[place];
    const vacuous = idle &&
      finding.earns && { earns: false, message: `Nothing breaks it, but that earns nothing: ${idle}.` };
    return marked(assignment, property.name, { ...finding, ...vacuous });
  });
  if (crash?.kind === "failed")
    properties.push(marked(assignment, NO_EXCEPTION, violation(crash.counterexample)));
  const status = statusOf(properties, idle !== undefined);
  const shown = properties.filter(({ hidden }) => !hidden);
  const sampled = properties.filter(({ score, verdict }) => score > 0 && verdict === "sampled");
  const caveats = new Set([...sampled, ...missing].flatMap(({ name }) => evidence.of(name).caveat ?? []));
  return {
    id,
    status,
    ...pointsOf(properties),
    message: [summary(properties, idle, "Every property passed"), ...caveats].join(" "),
    studentMessage: summary(
      shown,
      idle,
      shown.length < properties.length ? "Every visible property passed" : "Every property passed",
    ),
    properties,
    log,
    flagged:
      status === "inconclusive" ||
      caveats.size > 0 ||
      (idle === undefined && findings.some(({ isUnproven }) => isUnproven)) ||
      properties.some(({ verdict, message }) => verdict === "error" || message === TOO_COSTLY),
  };
}

function findingOn(property: PropertyDefinition, evidence: Evidence, loops: boolean): Finding {
  const answer = evidence.answers.get(property.name);
  const covered = evidence.of(property.name);
  const wantsWitness = property.expectedFalse || isReachability(property);
  if (answer?.kind === "failed" && !wantsWitness) return violation(answer.counterexample);
  if (answer?.kind === "failed" || answer?.kind === "reached") {
    return {
      verdict: answer.kind === "failed" ? "refuted" : "holds",
      message: "A run shows it, as it should.",
      earns: true,
    };
  }
  if (answer?.kind === "error")
    return { verdict: "error", message: `It could not be judged: ${answer.message}`, earns: false };
  // Any property might have broken in the very next step, so points for one would reward throwing just in time.
  if (evidence.answers.has(NO_EXCEPTION))
    return undecided("The exception stops runs before it can be judged.");
  if (loops && !wantsWitness && needsEnd(property))
    return undecided("A run never ends, so it cannot be judged.");
  if (answer !== undefined)
    return { ...undecided(`It could not be decided: ${answer.message}.`), isUnproven: true };
  if (evidence.isThin(property.name)) return undecided(TOO_COSTLY);
  if (!covered.judged) return undecided("It had nothing to judge.");
  if (wantsWitness)
    return {
      verdict: covered.whole ? "violated" : "inconclusive",
      message: "No run shows it.",
      isUnproven: !covered.whole,
      earns: false,
    };
  const verdict = covered.whole && covered.caveat === undefined ? "holds" : "sampled";
  return { verdict, message: describeCoverage(covered), earns: true };
}

function undecided(message: string): Finding {
  return { verdict: "inconclusive", message, earns: false };
}

function describeCoverage({ searched: [min, max], whole, runs, largest, unfinished }: Coverage): string {
  const searched = max < min ? [] : [`every network of ${nodeRange(min, max)}`];
  const sampled = runs === 0 ? [] : [`${counted(runs, "single run")} of up to ${counted(largest, "node")}`];
  const passed = `It held on ${[...searched, ...sampled].join(", and on ") || "the runs that fitted the budget"}.`;
  const cut =
    unfinished === 0 ? "" : ` That leaves out ${counted(unfinished, "run")} that the budget cut short.`;
  return (
    passed + cut + (whole ? "" : " There are too many states to search further, so the rest was sampled.")
  );
}

function violation(counterexample: Counterexample): Finding {
  const { story, nodes } = counterexample;
  const setting = storySetting(story);
  const where = setting.length <= MAX_SETTING ? setting : `on a network of ${counted(nodes, "node")}`;
  const message = `It fails ${where}. ${story.failure ? conclusion(story, story.failure) : ""}.`;
  return { verdict: "violated", message, counterexample, earns: false };
}

function marked(
  { points, hidden }: Assignment,
  name: string,
  { earns, isUnproven: _, ...finding }: Finding,
): GradedProperty {
  const maxScore = Object.hasOwn(points, name) ? points[name] : 0;
  return { name, ...finding, score: earns ? maxScore : 0, maxScore, hidden: hidden.includes(name) };
}

function statusOf(properties: readonly GradedProperty[], idle: boolean): Status {
  const has = (verdict: string) => properties.some((property) => property.verdict === verdict);
  if (idle || has("violated") || has("error")) return "failed";
  return has("inconclusive") ? "inconclusive" : "passed";
}

function summary(properties: readonly GradedProperty[], idle: string | undefined, passed: string): string {
  const named = (...verdicts: string[]) =>
    listed(properties.filter(({ verdict }) => verdicts.includes(verdict)).map(({ name }) => `"${name}"`));
  const crash = properties.find(({ name }) => name === NO_EXCEPTION);
  if (crash) return `A handler throws. ${crash.message}`;
  return match(statusOf(properties, idle !== undefined))
    .with("failed", () => (idle ? `It earns nothing: ${idle}.` : `It breaks ${named("violated", "error")}.`))
    .with("inconclusive", () => `${named("inconclusive")} could not be decided.`)
    .otherwise(
      () =>
        `${passed}${named("sampled") ? ". The budget did not reach every run, so some were sampled" : ""}.`,
    );
}
