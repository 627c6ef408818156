// Finds the events that led to a failure, by happens-before. If one of an actor's events did, so did all its earlier
// ones, so the answer is one step for each actor. An event about which the story leaves a doubt counts as a cause.
import type { Automaton } from "../../model/automaton.ts";
import { signaturesOf } from "../../model/signature.ts";
import { nodeStepsOf, wiresOf } from "../../trace/steps.ts";
import { type Ending, lengthOf, type Story } from "../../trace/story.ts";
import { changesOf } from "../value-text.ts";
import type { Causes, ViewModel } from "./view-model.ts";

type Drawn = Pick<ViewModel, "actors" | "frames" | "links" | "messages">;

/** `automaton` is the one that made the run, if it is at hand. */
export function causesOf(story: Story, ending: Ending, drawn: Drawn, automaton?: Automaton): Causes {
  const { at, nodes, values, detail = "expected", induction } = ending;
  if (at === "end" || at === "horizon" || at === "loop")
    return "the failure lies in what never happens, and any event may have had a part in that";
  // A bound, a simulation and `linearizable` give details of their own, and each judges the run as a whole.
  const isLocal = at === "exception" || (detail.startsWith("expected") && !induction);
  if (!isLocal || (nodes.length === 0 && !values))
    return "the failure could not be narrowed to some nodes or values";
  const upTo = (story.kind === "machine" ? ofProcesses : ofNodes)(story, ending, drawn, automaton);
  if (upTo === undefined) return "what this machine's steps read is not known";
  return { upTo, inFlight: values?.some(({ channel }) => channel !== undefined) === true };
}

function ofNodes(
  story: Story,
  { nodes, values = [] }: Ending,
  drawn: Drawn,
  automaton?: Automaton,
): number[] {
  const { channels } = wiresOf(story);
  const upTo = drawn.actors.map(() => 0);
  const keep = (node: number, step: number) => {
    upTo[node] = Math.max(upTo[node], step);
  };
  // A later event may matter by leaving a value as it is, so all of a guilty node's are kept.
  const ends = values.flatMap(({ channel = -1 }) =>
    channel < 0 ? [] : [channels[channel].from, channels[channel].to],
  );
  for (const node of [...nodes, ...ends]) keep(node, lengthOf(story));
  const historyMatters = values.some(({ path }) => path[0] === "history");
  const actions = automaton && signaturesOf(automaton).flatMap((signature) => signature.actions);
  const mayWaitForIdle = (name: string) =>
    actions?.some((each) => each.name === name && each.whenIdle) ?? true;
  const endingAt = story.steps.map((): Drawn["messages"][number][] => []);
  for (const message of drawn.messages) endingAt[message.received ?? message.lost ?? 0].push(message);
  for (const [number, step] of [...story.steps.entries()].slice(1).reverse()) {
    if (step.event === "machine") continue;
    const takers = step.event === "round" ? [...upTo.keys()] : nodeStepsOf(step).map(({ node }) => node);
    const isLastEvent = step.event !== "round" && number === lengthOf(story);
    if (isLastEvent || (historyMatters && step.history !== undefined))
      for (const node of takers) keep(node, number);
    if (step.event === "round") {
      // In a round a node learns from silence too, so it depends on every node that could have sent to it.
      for (const { from, to } of channels) if (upTo[to] >= number) keep(from, number - 1);
      continue;
    }
    // The newest message goes first: if it is lost in the step that sends it, it can make this very step a cause.
    for (const { link, back, sent, lie } of endingAt[number].reverse()) {
      const { from, to } = drawn.links[link];
      if (!lie && upTo[back ? from : to] >= number) keep(back ? to : from, sent);
    }
    if (step.name !== undefined && upTo[takers[0]] >= number && mayWaitForIdle(step.name))
      for (const node of upTo.keys()) keep(node, number - 1);
  }
  return upTo;
}

function ofProcesses(
  story: Story,
  { values = [] }: Ending,
  { actors, frames }: Drawn,
  automaton?: Automaton,
) {
  // What a function for `each` reads is not recorded.
  const actions = Object.values<{ each?: unknown }>(Object(automaton?.handlers).actions ?? {});
  if (!frames[0].accesses || actions.length === 0 || actions.some(({ each }) => typeof each === "function"))
    return undefined;
  const upTo = actors.map(() => 0);
  const seeds = new Set([lengthOf(story), ...values.flatMap((value) => changesOf(story, value))]);
  const wanted = new Set<string>();
  const pathIn = (access: string) => access.split(" = ")[0];
  const isWanted = (path: string) =>
    [...wanted].some((other) => other.startsWith(path) || path.startsWith(other));
  for (let number = lengthOf(story); number > 0; number--) {
    const [before, step] = story.steps.slice(number - 1, number + 1);
    if (step.event !== "machine" || before.event !== "machine" || !step.read || !step.wrote) return undefined;
    const [lane] = frames[number].actors;
    // Reading a list's length or an object's keys is not recorded either, so a step that changes one is always kept.
    const isCause =
      seeds.has(number) ||
      shapeOf(before.state) !== shapeOf(step.state) ||
      step.wrote.map(pathIn).some(isWanted);
    if (isCause) upTo[lane] ||= number;
    if (upTo[lane] > 0) for (const access of step.read) wanted.add(pathIn(access));
  }
  return upTo;
}

function shapeOf(state: unknown): string {
  return JSON.stringify(state, (_, part) => (typeof part === "object" ? (part ?? 0) : 0));
}
