import type { Rerun } from "../../check/rerun.ts";
import type { PropertyResult, SpecResult } from "../../check/results.ts";
import { counted, grouped, listed } from "../../model/base/words.ts";
import type { Verdict } from "../../model/verdict.ts";
import { sameJson } from "../../trace/json.ts";
import { lengthOf, type Story } from "../../trace/story.ts";
import { stepNoun } from "../step-text.ts";
import { partNote, storySetting } from "../story-text.ts";

/** What a page says was judged, and with what result. */
export interface Headline {
  readonly tone: "passes" | "fails" | "undecided";
  readonly text: string;
}

export interface Judgement {
  /** Without one, the page names the story's own failure. */
  readonly headline?: Headline;
  /** Lines under the title. */
  readonly notes?: readonly string[];
}

interface RunResult extends SpecResult {
  /** The spec's properties that were not asked for. */
  readonly unchecked?: readonly string[];
  /** Whether the run reached its end or the horizon. */
  readonly ended?: boolean;
}

/** The verdicts of a single run, of which `story` is the one that the page shows. */
export function judgementOf(result: RunResult, story: Story): Judgement {
  const { properties, unchecked = [], message, horizon, ended } = result;
  // A property with a scope of its own had a run of its own.
  const here = properties.filter(({ scope }) => scope === undefined);
  const elsewhere = properties.filter(({ scope }) => scope !== undefined);
  const failures = properties.flatMap(({ verdict, counterexample }) => {
    const own = counterexample?.story;
    if (own?.failure === undefined || own === story) return [];
    const fate = verdict === "refuted" ? "is false, as expected," : "is broken too,";
    return [`"${own.failure.property}"${partNote(own.failure)} ${fate} ${where(own, story)}.`];
  });
  const isCut = !story.failure && !ended;
  const notes = [
    ...failures,
    ...remarksOn(here),
    ...(message ? [`Stopped: ${message}.`] : []),
    ...(isCut ? ["The run had not ended at the last step shown."] : []),
    ...(horizon && ended && !story.failure ? ["The horizon cut a run that was still going."] : []),
    ...(elsewhere.length > 0 ? [`Judged on another network: ${listed(elsewhere.map(withVerdict))}.`] : []),
    ...(unchecked.length > 0 ? [`Not checked: ${listed(unchecked.map(quoted))}.`] : []),
  ];
  return { headline: story.failure ? undefined : headlineOf(result, here, story), notes };
}

function headlineOf(result: RunResult, here: readonly PropertyResult[], story: Story): Headline {
  const count = (verdict: Verdict) => here.filter((each) => each.verdict === verdict).length;
  const [refuted, undecided, passed] = [count("refuted"), count("inconclusive"), count("sampled")];
  const leftOut = result.properties.length - here.length + (result.unchecked?.length ?? 0);
  const span =
    result.ended && !result.horizon ? "this run" : `the first ${counted(lengthOf(story), stepNoun(story))}`;
  const clauses = [
    refuted > 0 && `${counted(refuted, "claim")} refuted`,
    undecided > 0 && `${grouped(undecided)} undecided`,
    passed > 0 && `${passed === 1 ? "1 property holds" : `${grouped(passed)} properties hold`} in ${span}`,
    leftOut > 0 && `${grouped(leftOut)} not checked here`,
  ].filter(Boolean);
  const text = clauses.join(", ") || "no property was checked";
  if (result.verdict === "inconclusive") return { tone: "undecided", text: `Inconclusive: ${text}` };
  if (refuted > 0) return { tone: "fails", text };
  return { tone: passed > 0 ? "passes" : "undecided", text };
}

/** For a run that is shown and not judged. */
export function recordedHeadline({ failure }: Story): Headline | undefined {
  return failure ? undefined : { tone: "undecided", text: "A recorded run" };
}

export function passingHeadline(ended: boolean | undefined): Headline {
  return {
    tone: "passes",
    text: ended ? "The run has ended, and no property is broken" : "No property is broken so far",
  };
}

/** A replayed run that still fails needs none, since the page names its failure. */
export function replayHeadline({ status, property, otherRuns, ended }: Rerun): Headline | undefined {
  if (status === "fails") return undefined;
  if (status === "passes") return passingHeadline(ended);
  if (status === "fixed") return { tone: "passes", text: `Fixed: this run no longer breaks "${property}"` };
  const diverges = "The code now diverges from this run";
  return otherRuns === "fail"
    ? { tone: "fails", text: `${diverges}, and another breaks "${property}"` }
    : { tone: "undecided", text: `${diverges}${property && `, which broke "${property}"`}` };
}

/** A message that several properties share is given once. */
function remarksOn(properties: readonly PropertyResult[]): string[] {
  const names = new Map<string, string[]>();
  for (const { name, verdict, message } of properties) {
    if (message === undefined) continue;
    const remark = verdict === "inconclusive" ? `undecided, since ${message}` : message;
    names.set(remark, [...(names.get(remark) ?? []), quoted(name)]);
  }
  return [...names].map(([remark, which]) => `${listed(which)}: ${remark}.`);
}

function where(own: Story, shown: Story): string {
  const isOnTheWay = !own.failure?.induction && sameJson(own.network, shown.network);
  return isOnTheWay ? `after ${counted(lengthOf(own), stepNoun(own))}` : storySetting(own);
}

const quoted = (name: string) => `"${name}"`;

const withVerdict = ({ name, verdict }: PropertyResult) => `"${name}" (${verdict})`;
