import { match } from "ts-pattern";
import { range } from "../model/base/arrays.ts";
import { UserError } from "../model/base/errors.ts";
import { counted, listed } from "../model/base/words.ts";
import { describeNetwork } from "../model/network/notation.ts";
import { Snapshot } from "../trace/snapshot.ts";
import { topologyOf } from "../trace/steps.ts";
import { type Ending, lengthOf, type Step, type Story } from "../trace/story.ts";
import { originOf, premiseLines, premiseOf } from "./induction-text.ts";
import { operationLines } from "./operations-text.ts";
import { describeStep, namesIn, nodeNames, showJson, stepNoun } from "./step-text.ts";
import { clipped, indented, plain, tidy } from "./text.ts";

/** A longer story keeps this many steps from each end. The file has them all. */
const STEPS_AT_EACH_END = 100;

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
  const steps = story.steps.flatMap((step, number) => {
    const gap = number === skipped[0] ? [`… ${counted(skipped.length, stepNoun(story))} …`] : [];
    // Clipped at once, so that the whole text of large values is not kept.
    const lines = shown.has(number) ? stepLines(story, snapshot, step, number, only).map(clipped) : gap;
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
  const isShared = ["start", "crash", "restart", "lose", "duplicate", "drop"].includes(step.event);
  return isShared || step.actions.some(({ node }) => node === only);
}

function stepLines(story: Story, snapshot: Snapshot, step: Step, number: number, only?: number): string[] {
  const isShared = step.event === "start" || step.event === "round";
  const lines = describeStep(story, snapshot, step)
    .filter(({ node = only }) => !isShared || only === undefined || node === only)
    .flatMap(({ text, details }) => [text, ...indented(details)]);
  if (number === 0) return ["start", ...indented(lines)];
  if (step.event === "round") return [`round ${number}`, ...indented(lines)];
  const label = `${number}. `;
  return [label + lines[0], ...indented(lines.slice(1), label.length)];
}

/** Only where ports do not follow the neighbours' uids. */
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
  const waiting = snapshot.network.channels.flatMap(({ from, to }, channel) => {
    const messages = snapshot.inFlight[channel];
    return messages.length === 0 || !isShown(from, to)
      ? []
      : [
          `${name(from)} to ${name(to)}: ${messages.map(({ message = null }) => showJson(message)).join(", ")}`,
        ];
  });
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
    ...(waiting.length > 0 ? ["still in flight", ...indented(waiting)] : []),
  ];
}

/** What follows the name of an `allOf`: ` (part "not two" of "uids")`. Otherwise nothing. */
export function partNote({ part, within = [] }: Pick<Ending, "part" | "within">): string {
  return part === undefined ? "" : ` (part ${[part, ...within].map((name) => `"${name}"`).join(" of ")})`;
}

/** One sentence: who broke what. */
export function conclusion(story: Story, ending: Ending): string {
  const { nodes, at, detail, where } = ending;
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
  return detail && at !== "exception" ? `${sentence}: ${detail}` : sentence;
}
