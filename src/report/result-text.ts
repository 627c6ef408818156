import { NO_SCOPE } from "../check/plan.ts";
import {
  addCounts,
  type Counterexample,
  type Counts,
  NO_COUNTS,
  type PropertyResult,
  type SizeResult,
  type SpecResult,
} from "../check/results.ts";
import { counted, grouped, listed, nodeRange } from "../model/base/words.ts";
import type { Verdict } from "../model/verdict.ts";
import { sameJson } from "../trace/json.ts";
import { costCells, costNotes, costTitle, hasCosts, seriesToShow } from "./cost-rows.ts";
import { stepNoun } from "./step-text.ts";
import { conclusion, hasNetwork, inductionNote, partNote, storyLines, storySetting } from "./story-text.ts";
import { indented, painted, plain, table, VERDICT_COLUMN, verdictLine } from "./text.ts";

function headline(result: SpecResult, coloured: boolean): string {
  const { name, verdict, scope, seconds } = result;
  const covered = scope === "" ? "" : plain(` on ${scope} (${seconds.toFixed(2)} s)${qualifierText(result)}`);
  // Measuring judges nothing, so nothing "holds".
  const measured = verdict === "holds" && hasCosts(result.sizes);
  return `${plain(name)}: ${measured ? "costs" : painted(shownVerdict(result), coloured)}${covered}`;
}

/** A spec of which only false claims were asked is not said to hold. */
export function shownVerdict({ verdict, properties }: SpecResult): Verdict {
  const areAllRefuted = properties.length > 0 && properties.every((each) => each.verdict === "refuted");
  return verdict === "holds" && areAllRefuted ? "refuted" : verdict;
}

/** For one spec among several: the headline, and the detail only of what went wrong or was empty. */
export function briefLines(result: SpecResult, coloured: boolean): string[] {
  const { verdict, properties, notes = [] } = result;
  if (verdict !== "holds") {
    const wrong = properties.filter((each) => each.verdict !== "holds" && each.verdict !== "refuted");
    return [...resultLines({ ...result, properties: wrong }, coloured), ""];
  }
  const empty = properties.flatMap(({ name, message, vacuous }) =>
    vacuous ? [`"${name}" holds, but ${message}`] : [],
  );
  return [
    headline(result, coloured),
    ...indented([...empty, ...notes].map((note) => plain(`Note: ${note}.`))),
  ];
}

/** What was covered, each verdict, and the story of each violation: all of it, or `only` one node's part. */
export function resultLines(result: SpecResult, coloured: boolean, only?: number): string[] {
  const { properties } = result;
  // A reason that several properties share is given once.
  const reasons = properties.flatMap(({ verdict, message }) => (verdict === "inconclusive" ? [message] : []));
  const shared = [...new Set(reasons.filter((reason, index) => reasons.indexOf(reason) < index))];
  return [
    headline(result, coloured),
    ...indented([
      ...coverageLines(result),
      ...properties.flatMap((property) =>
        propertyLines(
          shared.includes(property.message) ? { ...property, message: undefined } : property,
          coloured,
        ),
      ),
      ...shared.map((message) => plain(`Undecided: ${message}.`)),
      ...methodLines(properties).map(plain),
      ...nameLines(result).map(plain),
      ...remarks(result).map(plain),
      ...violationLines(properties, only),
      ...trapLines(properties, only),
      ...witnessLines(properties, only),
    ]),
  ];
}

export function qualifierText({ qualifiers = [] }: SpecResult): string {
  return qualifiers.map((qualifier) => `; ${qualifier}`).join("");
}

/** A run that breaks several properties is told once. */
function violationLines(properties: readonly PropertyResult[], only?: number): string[] {
  const told: object[] = [];
  return properties.flatMap(({ name, verdict, counterexample }) => {
    if (verdict !== "violated" || counterexample === undefined) return [];
    const { story, file } = counterexample;
    const run = { ...story, failure: undefined };
    if (!told.some((other) => sameJson(other, run)) || story.failure === undefined) {
      told.push(run);
      return ["", ...counterexampleLines(name, counterexample, only)];
    }
    const lines = [
      `"${name}" fails on the same run.`,
      `  ${conclusion(story, story.failure)}`,
      ...(file ? [`Saved as ${file}`] : []),
    ];
    return ["", ...lines.map(plain)];
  });
}

/** A run from which no end can be reached. One is enough, since it is about the automaton and not about any one property. */
export function trapLines(properties: readonly PropertyResult[], only?: number): string[] {
  const story = properties.find(({ trap }) => trap)?.trap?.story;
  if (story === undefined) return [];
  return [
    "",
    plain(`No end can be reached ${storySetting(story)}.`),
    "",
    ...indented([
      ...storyLines(story, only),
      "Every run from here goes on for ever, so no end property judges it. If that is meant, use eventuallyAlways.",
    ]),
  ];
}

/** The run to a goal is told only for a lone property, since it would crowd out the verdicts of others. */
function witnessLines([first, ...others]: readonly PropertyResult[], only?: number): string[] {
  return first?.witness && others.length === 0
    ? ["", ...indented(storyLines(first.witness.story, only))]
    : [];
}

export function counterexampleLines(
  property: string,
  counterexample: Counterexample,
  only?: number,
): string[] {
  const { story, relabelled, file } = counterexample;
  const remarks = [
    ...claimLines(counterexample),
    ...(relabelled
      ? ["It passes with uids 1..n and ports in uid order: the code depends on those values or numbers."]
      : []),
  ];
  return [
    plain(`"${property}" fails ${storySetting(story)}.`),
    ...remarks,
    "",
    ...indented(storyLines(story, only)),
    ...(file ? ["", plain(`Saved as ${file}`)] : []),
  ];
}

function coverageLines(result: SpecResult): string[] {
  const { sizes, seed, verdict, scope } = result;
  const { instances, states, transitions } = sizes.reduce(addCounts, NO_COUNTS);
  // A check passes without finishing only where every claim was refuted before the end.
  const inPart = verdict === "holds" ? "as far as needed" : "not finished";
  if (seed === undefined && verdict !== "sampled") {
    if (hasCosts(sizes)) return costTables(sizes);
    if (scope !== NO_SCOPE || sizes.length === 0) return countTable(sizes, inPart);
    const unfinished = sizes[0].complete ? "" : `, ${inPart}`;
    return [`${counted(states, "state")} and ${counted(transitions, "transition")}${unfinished}.`];
  }
  const where =
    sizes.length === 0 || scope === NO_SCOPE
      ? ""
      : ` on ${nodeRange(sizes[0].nodes, sizes[sizes.length - 1].nodes)}`;
  const repeat = seed === undefined ? "" : ` Repeat with --seed ${seed}`;
  return [`${counted(instances, "run")}${where}, ${counted(transitions, "step")} in all.${repeat}`];
}

function claimLines({ story, nodes, steps, shortest, minimality, shrunkFrom }: Counterexample): string[] {
  const run = shortest
    ? `No run ${hasNetwork(story) ? "on this network " : ""}fails in fewer ${stepNoun(story)}s.`
    : "A shorter run may exist.";
  if (minimality === undefined) return story.failure?.induction ? [] : [run];
  if (shrunkFrom === undefined) return [`No full search gave a run, so this one was minimized. ${run}`];
  const claim = {
    smallest: "It is the smallest there is: no smaller network that check would search has this failure.",
    local: `No single cut still fails${hasNetwork(story) ? ", but a smaller network may" : ""}.`,
    unfinished: "The budget ran out, so it may shrink further.",
  }[minimality];
  const length = counted(shrunkFrom.steps, stepNoun(story));
  const size =
    hasNetwork(story) || shrunkFrom.nodes > 1 ? `${counted(shrunkFrom.nodes, "node")} and ${length}` : length;
  const isSmaller = nodes < shrunkFrom.nodes || steps < shrunkFrom.steps;
  return [isSmaller ? `Shrunk from ${size}. ${claim}` : claim, ...(story.failure?.induction ? [] : [run])];
}

function countTable(sizes: readonly SizeResult[], inPart: string): string[] {
  if (sizes.length === 0) return [];
  const cells = ({ instances, states, transitions, relabelled }: Counts) =>
    [instances, states, transitions, relabelled].map(grouped);
  return table([
    ["nodes", "instances", "states", "transitions", "relabelled", ""],
    ...sizes.map((size) => [String(size.nodes), ...cells(size), size.complete ? "" : inPart]),
    ...(sizes.length > 1 ? [["all", ...cells(sizes.reduce(addCounts, NO_COUNTS)), ""]] : []),
  ]);
}

function costTables(sizes: readonly SizeResult[]): string[] {
  const tables = seriesToShow(sizes).flatMap((series) => [
    plain(costTitle(series)),
    ...indented(table(costCells(series))),
  ]);
  return [...tables, ...costNotes(sizes)];
}

function propertyLines(
  { name, verdict, message, scope, sizes, counterexample, witness, induction }: PropertyResult,
  coloured: boolean,
): string[] {
  const own = sizes?.reduce(addCounts, NO_COUNTS);
  const notes = [
    own && `on ${scope}: ${counted(own.instances, "instance")}, ${counted(own.states, "state")}`,
    message,
    witness && `reached ${storySetting(witness.story)}`,
    induction && inductionNote(induction),
    verdict === "refuted" &&
      counterexample &&
      `false, as expected, ${storySetting(counterexample.story)}${partNote(counterexample)}`,
    verdict === "refuted" && counterexample?.file && `see ${counterexample.file}`,
  ].filter((note) => typeof note === "string");
  return [verdictLine(verdict, name, coloured), ...indented(notes.map(plain), VERDICT_COLUMN + 2)];
}

/** Which reduction decided what. The most common way is given first, without its properties. */
function methodLines(properties: readonly PropertyResult[]): string[] {
  if (properties.every(({ methods = [] }) => methods.every((method) => method === "full search"))) return [];
  const names = new Map<string, string[]>();
  for (const { name, methods } of properties) {
    if (methods) names.set(listed(methods), [...(names.get(listed(methods)) ?? []), `"${name}"`]);
  }
  const [[usual], ...others] = [...names].sort((a, b) => b[1].length - a[1].length);
  return [
    `Searched by ${usual}${others.map(([how, which]) => `; for ${listed(which)}, by ${how}`).join("")}.`,
    "The counts are of what was visited: --no-reduction gives the full ones.",
  ];
}

const MAX_NAMES = 50;

/** The nodes' names are left out beside a counterexample that was made smaller, whose uids are then other nodes'. */
function nameLines({ nodeNames, properties }: SpecResult): string[] {
  if (!nodeNames) return [];
  const given = new Map(nodeNames.map(({ uid, name }) => [uid, name]));
  const networks = properties.flatMap(({ counterexample }) => counterexample?.story.network ?? []);
  const isAsGiven = networks.every(({ uids, names }) =>
    uids.every((uid, node) => (given.get(uid) ?? "") === names?.[node]),
  );
  if (!isAsGiven) return [];
  const shown = nodeNames.slice(0, MAX_NAMES).map(({ uid, name }) => `${uid} is ${name}`);
  const rest = nodeNames.length - shown.length;
  return [`Nodes: ${shown.join("; ")}${rest > 0 ? `; and ${grouped(rest)} more, in --json` : ""}.`];
}

function remarks({ verdict, message, horizon, sizes, notes = [] }: SpecResult): string[] {
  const lines = notes.map((note) => `Note: ${note}.`);
  if (horizon) {
    const { min, max } = horizon;
    const round =
      min === max ? `round ${grouped(min)}` : `round ${grouped(min)} to ${grouped(max)}, by network`;
    const scope = hasCosts(sizes) ? "Costs are counted" : "What holds, holds";
    lines.push(`The horizon cut runs that were still going. ${scope} through ${round}.`);
  }
  if (message) lines.push(verdict === "error" ? message : `Inconclusive: ${message}`);
  return lines;
}
