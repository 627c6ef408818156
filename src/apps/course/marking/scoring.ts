// From the evidence about a submission to its marks, and the reasons that are given for them.

import { match, P } from "ts-pattern";
import type { Counterexample } from "../../../check/results.ts";
import { needsWitness, verdictOf } from "../../../check/verdict-of.ts";
import { type Assignment, JOB_SHARES } from "../../../model/assignment.ts";
import { counted, listed, nodeRange } from "../../../model/base/words.ts";
import type { PropertyDefinition } from "../../../model/check.ts";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import { conclusion, storySetting } from "../../../report/story-text.ts";
import type { Story } from "../../../trace/story.ts";
import { type Coverage, Evidence, type Findings, type Share } from "./evidence.ts";
import { type Grade, type GradedProperty, PASSING, percent, pointsOf, type Status } from "./grade.ts";

const MAX_SETTING = 160;
const TOO_COSTLY =
  "Too little could be tried within the budget: is a state very large, or a handler very slow?";

const HIDES = "There are also hidden properties, with points of their own.";
const BY_SAMPLE = "What could not be decided has partial marks, from the sample networks alone.";
const SAMPLE_CUT = "The budget cut many runs on the sample networks, so its partial marks may be too low.";

type Mark = Pick<GradedProperty, "verdict" | "message" | "counterexample"> & {
  readonly earns: boolean;
  /** The property loses its points with no run to show for it, so the instructor should look. */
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
  const flagged = status === "inconclusive";
  return { id, status, ...pointsOf(properties), message, studentMessage: message, properties, log, flagged };
}

export function gradeFrom(assignment: Assignment, id: string, findings: Findings): Grade {
  if ("invalid" in findings) return ungraded(assignment, id, "invalid", findings.invalid, findings.log);
  // Evidence that comes from a thread or from the cache has lost its methods.
  return score(assignment, id, Object.assign(new Evidence([], 0), findings.evidence), findings.log);
}

function score(assignment: Assignment, id: string, evidence: Evidence, log: string): Grade {
  const { outcomes, signs, hiddenException } = evidence;
  const missing = signs.filter(
    (name) => !["failed", "reached"].includes(outcomes.get(name)?.kind ?? "") && !evidence.isThin(name),
  );
  const idle =
    missing.length === 0 ? undefined : `it never ${listed(missing).replace(/ and (?!.* and )/, " or ")}`;
  const graded = assignment.spec.properties;
  const marks = graded.map((property) => markOf(assignment, property, evidence));
  const met = new Set(graded.flatMap(({ name }, place) => (marks[place].earns ? name : [])));
  const properties = graded.map(({ name }, place) => {
    const [mark, share] = [marks[place], evidence.shares[name]];
    // An undecided property earns partial marks only if it held on nearly all of the sample networks.
    const isUnknown =
      mark.verdict === "inconclusive" && !(share && share.right >= share.tried * JOB_SHARES.full);
    if (!idle && !isUnknown)
      return marked(assignment, name, mark, creditFor(assignment, name, met, evidence.shares));
    const message = mark.earns ? `Nothing breaks it, but that earns nothing: ${idle}.` : mark.message;
    return marked(assignment, name, { ...mark, earns: false, message });
  });
  const crash = outcomes.get(NO_EXCEPTION) ?? hiddenException;
  const hidden = !outcomes.has(NO_EXCEPTION);
  if (crash?.kind === "failed")
    properties.push({ ...marked(assignment, NO_EXCEPTION, violation(crash.evidence)), hidden });
  const status = statusOf(properties, idle !== undefined);
  const shown = properties.filter(({ hidden }) => !hidden);
  const sampled = properties.flatMap(({ name, score, verdict }) =>
    score > 0 && verdict === "sampled" ? name : [],
  );
  const caveats = new Set([...sampled, ...missing].flatMap((name) => evidence.of(name).caveat ?? []));
  if (properties.some(({ score, verdict }) => score > 0 && verdict === "inconclusive"))
    caveats.add(BY_SAMPLE);
  const shares = properties.flatMap(({ name, reason }) => (reason && evidence.shares[name]) || []);
  if (shares.some(({ cut, tried }) => cut > tried / 4)) caveats.add(SAMPLE_CUT);
  // A run that loops explains why other properties could not be decided, so those need no flag.
  const loops = marks.some(({ counterexample }) => counterexample?.story.loopsTo !== undefined);
  return {
    id,
    status,
    ...pointsOf(properties),
    message: [summary(properties, idle, "Every property passed"), ...caveats].join(" "),
    studentMessage:
      assignment.hidesMore || shown.length < properties.length
        ? `${summary(shown, idle, "Every visible property passed")} ${HIDES}`
        : summary(shown, idle, "Every property passed"),
    ...(shown.length < properties.length && { studentStatus: statusOf(shown, idle !== undefined) }),
    properties,
    log,
    flagged:
      status === "inconclusive" ||
      caveats.size > 0 ||
      (!idle && !loops && marks.some(({ isUnproven }) => isUnproven)) ||
      properties.some(({ verdict, message }) => verdict === "error" || message === TOO_COSTLY),
  };
}

/** Whether any property loses its points. Work with no flaw needs no survey. */
export function isFlawed(assignment: Assignment, evidence: Evidence): boolean {
  return assignment.spec.properties.some((property) => !markOf(assignment, property, evidence).earns);
}

function markOf(assignment: Assignment, property: PropertyDefinition, evidence: Evidence): Mark {
  const outcome = evidence.outcomes.get(property.name);
  const covered = evidence.of(property.name);
  const gap = whyInsufficient(assignment, property.name, evidence);
  const extent = gap ? "insufficient" : covered.whole ? "whole" : "cut";
  const isCertain = outcome !== undefined || (covered.whole && covered.caveat === undefined);
  const verdict = verdictOf(property, outcome, extent, isCertain ? "holds" : "sampled");
  const shown = { message: "A run shows it, as it should." };
  const details = match<typeof outcome, Omit<Mark, "verdict" | "earns">>(outcome)
    .with({ kind: "failed" }, ({ evidence }) => (needsWitness(property) ? shown : violation(evidence)))
    .with({ kind: "reached" }, () => shown)
    .with({ kind: "errored" }, ({ message }) => ({ message: `It could not be judged: ${message}` }))
    .with({ kind: P.union("unknown", "abandoned", "deferred") }, ({ message }) =>
      gap ? { message: gap } : { message: `It could not be decided: ${message}.`, isUnproven: true },
    )
    .with(undefined, () =>
      gap || !needsWitness(property)
        ? { message: gap ?? describeCoverage(covered) }
        : { message: "No run shows it.", isUnproven: !covered.whole },
    )
    .exhaustive();
  return { verdict, ...details, earns: PASSING.includes(verdict) };
}

/** Why finding no failure is no evidence for the property, if that is so. */
function whyInsufficient({ hidden }: Assignment, name: string, evidence: Evidence): string | undefined {
  // Any property might have broken in the very next step, so points for one would reward throwing just in time.
  if (evidence.outcomes.has(NO_EXCEPTION) || (hidden.includes(name) && evidence.hiddenException))
    return "The exception stops runs before it can be judged.";
  if (evidence.outcomes.has(name)) return undefined;
  if (evidence.isThin(name)) return TOO_COSTLY;
  return evidence.of(name).evaluated ? undefined : "It had nothing to judge.";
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

export function describeFailure({ story }: Counterexample): string {
  return `It fails ${settingOf(story, MAX_SETTING)}. ${story.failure ? conclusion(story, story.failure) : ""}.`;
}

/** Where a run takes place. If that takes over `most` characters, it gives only the network's size. */
export function settingOf(story: Story, most: number): string {
  const setting = storySetting(story);
  return setting.length <= most ? setting : `on a network of ${counted(story.network.uids.length, "node")}`;
}

function violation(counterexample: Counterexample): Mark {
  return { verdict: "violated", message: describeFailure(counterexample), counterexample, earns: false };
}

function marked(
  { points, hidden }: Assignment,
  name: string,
  { earns, isUnproven: _, ...mark }: Mark,
  { fraction, reason }: Credit = { fraction: Number(earns) },
): GradedProperty {
  const maxScore = ownField(points, name) ?? 0;
  // The score is rounded down to hundredths, so that a part of the points is never all of them.
  const score = fraction === 1 ? maxScore : Math.floor(fraction * maxScore * 100 + 1e-9) / 100;
  const explained = reason && maxScore > 0 && { message: `${mark.message} ${reason}`, reason };
  return { name, ...mark, ...explained, score, maxScore, hidden: hidden.includes(name) };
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
  if (idle) return `It earns nothing: ${idle}.`;
  if (named("violated", "error")) return `It breaks ${named("violated", "error")}.`;
  if (named("inconclusive")) return `${named("inconclusive")} could not be decided.`;
  return `${passed}${named("sampled") ? ". The budget did not reach every run, so some were sampled" : ""}.`;
}

interface Credit {
  /** The share of the property's points that it earns. */
  readonly fraction: number;
  /** It is absent if the property simply earns all for holding or nothing for failing. */
  readonly reason?: string;
}

/** `met` names the properties that held. `shares` is what the survey found, if there was one. */
export function creditFor(
  assignment: Assignment,
  name: string,
  met: ReadonlySet<string>,
  shares: Evidence["shares"],
): Credit {
  const unmet = (ownField(assignment.requires, name) ?? []).filter((other) => !met.has(other));
  if (unmet.length > 0)
    return { fraction: 0, reason: `Its points need ${listed(unmet.map((other) => `"${other}"`))} to hold.` };
  const own = met.has(name)
    ? { fraction: 1 }
    : partialCredit(ownField(assignment.partial, name), ownField(shares, name));
  const job = own.fraction > 0 ? jobCredit(assignment, name, met, shares) : undefined;
  if (job === undefined || job.fraction === 1) return own;
  const reasons = job.fraction === 0 ? [job.reason] : [own.reason, job.reason];
  return { fraction: own.fraction * job.fraction, reason: reasons.filter(Boolean).join(" ") };
}

/** `most` is the fraction that a broken property earns if it is right on every sample network. */
function partialCredit(most?: number, share?: Share): Credit {
  if (!most || !share?.tried) return { fraction: 0 };
  if (share.right === share.tried)
    return {
      fraction: most,
      reason: `It is not right everywhere, but is on all ${share.tried} sample networks, and earns ${percent(most)} of its points.`,
    };
  return {
    fraction: (most * share.right) / share.tried,
    reason: `It is right on ${sample(share)}${share.right > 0 ? `, and earns that share of ${percent(most)} of its points` : ""}.`,
  };
}

/** Scales the points of a property in `needsJob` by how often the assignment's job was done on the sample. */
function jobCredit(
  { job, needsJob, hidden, spec }: Assignment,
  name: string,
  met: ReadonlySet<string>,
  shares: Evidence["shares"],
): Credit | undefined {
  if (job === undefined || !needsJob.includes(name)) return undefined;
  const share = ownField(shares, job.name);
  // Only flawed work is marked down, and a flaw that is hidden must not show in a visible mark.
  const isFlawed = spec.properties.some(
    (other) => !met.has(other.name) && (hidden.includes(name) || !hidden.includes(other.name)),
  );
  if (!share?.tried || !isFlawed) return undefined;
  const { none, full } = JOB_SHARES;
  const fraction = Math.min(1, Math.max(0, (share.right / share.tried - none) / (full - none)));
  const worth = fraction === 0 ? "nothing" : percent(fraction);
  return { fraction, reason: `It counts for ${worth}, since "${job.name}" on ${sample(share)}.` };
}

function sample({ right, tried }: Share): string {
  return `${right} of ${tried} sample networks`;
}

function ownField<Value>(record: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}
