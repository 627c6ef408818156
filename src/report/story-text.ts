// A run as the terminal tells it.
import { match } from "ts-pattern";
import type { InductionSize } from "../check/results.ts";
import { range } from "../model/base/arrays.ts";
import { UserError } from "../model/base/errors.ts";
import { counted, grouped, listed, nodeRange } from "../model/base/words.ts";
import { describeNetwork } from "../model/network/notation.ts";
import { Snapshot } from "../trace/snapshot.ts";
import { topologyOf } from "../trace/steps.ts";
import { type Ending, lengthOf, type Pending, type Premise, type Step, type Story } from "../trace/story.ts";
import { waitsAfter } from "../trace/waiting.ts";
import { describeStep, namesIn, nodeNames, processesIn, showJson, stepNoun } from "./step-text.ts";
import { clipped, indented, plain, table, tidy } from "./text.ts";
import { valuesText } from "./value-text.ts";

/** A longer story keeps this many steps from each end. The file has them all. */
const STEPS_AT_EACH_END = 100;

/** A terminal has room for so many processes side by side, each in a lane of this width. */
const [MAX_LANES, LANE_WIDTH] = [4, 28];

/** A machine with no scope is given a lone node, which is no part of what its author wrote. */
export function hasNetwork({ kind, network }: Story): boolean {
  return kind !== "machine" || network.channels.length > 0;
}

/** "on ring 1,2, after 3 rounds". */
export function storySetting(story: Story): string {
  const premise = premiseOf(story);
  const when = premise
    ? `one ${stepNoun(story)} from ${originOf(premise)}`
    : `after ${counted(lengthOf(story), stepNoun(story))}`;
  return hasNetwork(story) ? `on ${describeNetwork(story.network)}, ${when}` : when;
}

/** The index of the node that `--node` names, as a story names it. */
export function nodeNamed(story: Story, name: string): number {
  if (story.kind === "machine") throw new UserError("a machine has no nodes, so --node does not go with it");
  const names = namesIn(story.network);
  if (names.includes(name)) return names.indexOf(name);
  throw new UserError(`the run has no node ${plain(name)}. It has ${tidy(listed(names), 200)}`);
}

/** A run, step by step, and then what is wrong with it. With `only`, it has that node's steps, and all faults. */
export function storyLines(story: Story, only?: number): string[] {
  const snapshot = new Snapshot(story);
  const numbers = range(story.steps.length).filter((number) => concerns(story.steps[number], only));
  const skipped = numbers.slice(STEPS_AT_EACH_END + 1, -STEPS_AT_EACH_END);
  const shown = new Set([...numbers.slice(0, STEPS_AT_EACH_END + 1), ...numbers.slice(-STEPS_AT_EACH_END)]);
  const processes = processesIn(story);
  const lanes = processes.length > 1 && processes.length <= MAX_LANES ? processes : [];
  const steps = story.steps.flatMap((step, number) => {
    const gap = number === skipped[0] ? [`… ${counted(skipped.length, stepNoun(story))} …`] : [];
    // Clipped at once, so that the whole text of large values is not kept.
    const lines = shown.has(number) ? stepLines(story, snapshot, number, lanes, only).map(clipped) : gap;
    snapshot.play(step);
    return number === story.loopsTo ? [...lines, "from here on it repeats for ever:"] : lines;
  });
  const ending = story.failure ? conclusionLines(story, story.failure) : [];
  const [before, after] = [
    [...premiseLines(story), ...portLines(story, only)],
    [...finalLines(story, snapshot, only), ...operationLines(story)],
  ];
  return [...before.map(clipped), ...steps, ...after.map(clipped), ...ending];
}

/** Each thing that a loop starves has a line of its own, so that clipping leaves its reason. */
function conclusionLines(story: Story, ending: Ending): string[] {
  const text = conclusion(story, ending);
  return (ending.at === "loop" ? text.split(/(?<=\.) (?=It starves )/) : [text]).map(clipped);
}

function concerns(step: Step, only: number | undefined): boolean {
  if (only === undefined || step.event === "machine" || step.faults) return true;
  const isShared = !["round", "wake", "receive", "action", "lie"].includes(step.event);
  return isShared || step.actions.some(({ node }) => node === only);
}

function stepLines(
  story: Story,
  snapshot: Snapshot,
  number: number,
  lanes: readonly string[],
  only?: number,
): string[] {
  const step = story.steps[number];
  const isShared = step.event === "start" || step.event === "round";
  const lines = describeStep(story, snapshot, step)
    .filter(({ node = only }) => !isShared || only === undefined || node === only)
    .flatMap(({ text, details }) => [text, ...indented(details)]);
  const margin = lanes.length > 0 ? `${lengthOf(story)}. `.length : 0;
  const heading = lanes
    .map((name) => `process ${name}`.padEnd(LANE_WIDTH))
    .join("")
    .trimEnd();
  if (number === 0) return ["start", ...indented(lines), ...indented(heading ? [heading] : [], margin)];
  if (step.event === "round") return [`round ${number}`, ...indented(lines)];
  const lane = step.event === "machine" ? lanes.indexOf(step.process ?? "") : 0;
  const label = `${number}. `.padEnd(margin + LANE_WIDTH * Math.max(lane, 0));
  return [label + lines[0], ...indented(lines.slice(1), label.length)];
}

/** Ports are listed only where they do not follow the neighbours' uids. */
function portLines(story: Story, only?: number): string[] {
  const { shape, directed, uids, channels } = story.network;
  if (shape === "ring") return [];
  const names = namesIn(story.network);
  const network = topologyOf(story);
  const ends = (channelAt: (port: number) => number | undefined, end: "from" | "to") => {
    const found: number[] = [];
    for (let at = channelAt(0); at !== undefined; at = channelAt(found.length)) found.push(channels[at][end]);
    return found;
  };
  return (only === undefined ? range(uids.length) : [only]).flatMap((node) => {
    const lists = [
      [directed ? "out-ports" : "ports", ends((port) => network.outgoing[node][port], "to")] as const,
      ["in-ports", directed ? ends((port) => network.incoming[node][port], "from") : []] as const,
    ];
    return lists
      .filter(([, neighbours]) => neighbours.some((other, port) => uids[other] < uids[neighbours[port - 1]]))
      .map(
        ([ports, neighbours]) =>
          `node ${names[node]}'s ${ports} face ${neighbours.map((other) => names[other]).join(", ")}, in that order`,
      );
  });
}

function finalLines(story: Story, snapshot: Snapshot, only?: number): string[] {
  const isShown = (...nodes: number[]) => only === undefined || nodes.includes(only);
  if (story.failure?.at === "exception") return [];
  if (story.kind === "machine")
    return lengthOf(story) === 0 ? [] : [`state: ${showJson(snapshot.states[0])}`];
  const name = (node: number) => nodeNames(story, [node]);
  const waits = waitsAfter(story);
  const held = (title: string, areWaiting: boolean) => {
    const lines = snapshot.network.channels.flatMap(({ from, to }, channel) => {
      const messages = snapshot.inFlight[channel].filter((each) => waits(each) === areWaiting);
      if (messages.length === 0 || !isShown(from, to)) return [];
      return `${name(from)} to ${name(to)}: ${messages.map(({ message = null }) => showJson(message)).join(", ")}`;
    });
    return lines.length > 0 ? [title, ...indented(lines)] : [];
  };
  return [
    "outputs",
    ...indented(
      snapshot.outputs
        .map((output, node) =>
          snapshot.byzantine.has(node)
            ? `${name(node)} is Byzantine`
            : `${name(node)}${snapshot.crashed.has(node) ? " (crashed)" : ""}: ${showJson(output)}`,
        )
        .filter((_, node) => isShown(node)),
    ),
    ...(snapshot.history === undefined ? [] : [`history: ${showJson(snapshot.history)}`]),
    ...held(snapshot.everSent ? "lost, or still in flight" : "still in flight", false),
    ...held("waiting to be accepted", true),
  ];
}

/** What follows the name of an `allOf`: ` (part "not two" of "uids")`. Otherwise nothing. */
export function partNote({ part, within = [] }: Pick<Ending, "part" | "within">): string {
  return part === undefined ? "" : ` (part ${[part, ...within].map((name) => `"${name}"`).join(" of ")})`;
}

/** One sentence: who broke what. */
export function conclusion(story: Story, ending: Ending): string {
  const { nodes, values, at, detail, where } = ending;
  const property = `"${ending.property}"${partNote(ending)}`;
  const who = nodeNames(story, nodes);
  const breaks =
    nodes.length === 0 ? `${property} is false` : `${who} break${nodes.length === 1 ? "s" : ""} ${property}`;
  const sentence = match(at)
    .with("exception", () => `${where ? `${where}: ` : ""}${nodes.length > 0 ? `at ${who}, ` : ""}${detail}`)
    .with("loop", () => `The run never ends, which breaks ${property}`)
    .with("end", () => `The run ends here, and ${breaks}`)
    .with("horizon", () => `The horizon cuts the run here, and ${breaks}`)
    .with("step", () => `In the last ${stepNoun(story)}, ${breaks}`)
    .with("state", () => `${lengthOf(story) === 0 ? "At the start" : "Now"} ${breaks}`)
    .exhaustive();
  const reasons = [values && valuesText(story, values), at !== "exception" && detail].filter(Boolean);
  return reasons.length > 0 ? `${sentence}: ${reasons.join("; ")}` : sentence;
}

/** With more, only the latest are drawn. */
const MAX_OPERATIONS = 20;

/** The operations of a run that is not linearizable, as intervals on one line of time. */
function operationLines(story: Story): string[] {
  const all = story.failure?.operations ?? [];
  const shown = all.slice(-MAX_OPERATIONS);
  if (shown.length === 0) return [];
  const moments = [...new Set(shown.flatMap(({ from, to }) => [from, to ?? from]))].sort((a, b) => a - b);
  const column = (step: number) => 3 * moments.indexOf(step);
  const rows = shown.map(({ node, call, from, result, to }) => {
    const end = to === undefined ? 3 * moments.length : column(to) + 1;
    const bar = `${" ".repeat(column(from))}[${"-".repeat(end - column(from) - 1)}${to === undefined ? ">" : "]"}`;
    const what =
      to === undefined
        ? `from ${stepNoun(story)} ${from}, still pending`
        : `returns ${showJson(result ?? null)}, ${stepNoun(story)}s ${from} to ${to}`;
    return [
      story.kind === "machine" ? `process ${node}` : nodeNames(story, [node]),
      bar,
      `${showJson(call)} ${what}`,
    ];
  });
  return [
    all.length > shown.length ? `the last ${shown.length} of ${all.length} operations` : "operations",
    ...indented(table(rows)),
  ];
}

const STANDING: Record<Premise["before"], [origin: string, moral: string]> = {
  reachable: ["a reachable state", "A run reaches that state, so this step really happens."],
  unreachable: ["an unreachable state", "No run reaches that state: the claim may be true, but too weak."],
  "unreachable within the horizon": [
    "a state not reached by the horizon",
    "No run reaches that state by the horizon: the claim may be true, but too weak.",
  ],
  unknown: ["a state that may be unreachable", "The search could not tell whether a run reaches that state."],
};

/** Only a counterexample to induction that takes a step has a premise. One that fails at the start is an ordinary run. */
function premiseOf({ failure }: Story): Premise | undefined {
  return failure?.at === "step" ? failure.induction : undefined;
}

/** "an unreachable state". */
function originOf({ before }: Premise): string {
  return STANDING[before][0];
}

/** What a reader must know before taking the story for a run. */
export function premiseLines(story: Story): string[] {
  const premise = premiseOf(story);
  if (premise === undefined) return [];
  const place = (node: number) => (story.kind === "machine" ? "" : ` at ${nodeNames(story, [node])}`);
  const other = premise.other?.map((state, node) => showJson(state) + place(node)).join(", ");
  return [
    "This is a counterexample to induction: it starts in a state of the domain where the claim is true.",
    STANDING[premise.before][1],
    ...pendingLines(story, premise.pending, "At first"),
    ...(other ? [`The other automaton starts with ${other}.`] : []),
    ...pendingLines(story, premise.otherPending, "There"),
  ];
}

function pendingLines(story: Story, pending: Pending | undefined, lead: string): string[] {
  if (pending === undefined) return [];
  const { asleep, inFlight } = pending;
  const sleepers =
    asleep.length === 0
      ? "every node is awake"
      : `${nodeNames(story, asleep)} ${asleep.length === 1 ? "is" : "are"} asleep`;
  const held = story.network.channels.flatMap(({ from, to }, channel) =>
    inFlight[channel]?.length > 0
      ? [
          `${inFlight[channel].map(showJson).join(" then ")} from ${nodeNames(story, [from])} to ${nodeNames(story, [to])}`,
        ]
      : [],
  );
  return [
    `${lead} ${sleepers}, and ${held.length === 0 ? "nothing is in flight" : `in flight is ${held.join("; ")}`}.`,
  ];
}

export function inductionNote(sizes: readonly InductionSize[]): string {
  const sum = (field: keyof InductionSize) => sizes.reduce((total, size) => total + size[field], 0);
  const where = `${counted(sum("instances"), "instance")} of ${nodeRange(sizes[0].nodes, sizes[sizes.length - 1].nodes)}`;
  const broken = sum("counterexamples") === 0 ? "none" : grouped(sum("counterexamples"));
  return `true in ${counted(sum("preStates"), "state")} of the domain on ${where}; a step breaks it from ${broken}`;
}
