import { match, P } from "ts-pattern";
import { listed } from "../base/words.ts";
import { namesOf } from "../network/notation.ts";
import type { RoundFaults } from "../semantics/action.ts";
import type { Snapshot } from "../trace/snapshot.ts";
import { messageIn, nodeStepsOf, replayStepOf } from "../trace/steps.ts";
import type { Carried, NodeStep, Step, Story } from "../trace/story.ts";
import { fromJson, type Json } from "../value/decode.ts";
import { differences, show } from "../value/show.ts";

/** What one actor did, and what came of it. */
export interface Sentence {
  readonly text: string;
  readonly details: readonly string[];
}

export function showJson(json: Json): string {
  return show(fromJson(json));
}

const knownNames = new WeakMap<object, string[]>();

export function namesIn(network: Story["network"]): string[] {
  return knownNames.get(network) ?? (knownNames.set(network, namesOf(network.uids)).get(network) as string[]);
}

export function nodeNames({ network }: Story, nodes: readonly number[]): string {
  return `node${nodes.length === 1 ? "" : "s"} ${listed(nodes.map((node) => namesIn(network)[node]))}`;
}

/** `snapshot` is the one before the step. */
export function describeStep(story: Story, snapshot: Snapshot, step: Step): Sentence[] {
  // A bare outcome is there only for replay: an exception at another node cut that step short.
  const taken = nodeStepsOf(step).filter(
    ({ outcome, chose }) => outcome === undefined || chose !== undefined,
  );
  const says = (text: string): Sentence[] => [{ text, details: [] }];
  const struck = (channel: number, fate: string) =>
    says(`${showJson(messageIn(step)?.message ?? null)} ${wayOf(story, channel)} is ${fate}`);
  const each = (say: (words: Words) => Sentence) => taken.map((one) => say(wordsFor(story, snapshot, one)));
  if (step.event === "machine") return [describeMachineStep(snapshot.states[0], step.state, step.label)];
  return match(replayStepOf(step, snapshot.network).action)
    .with({ kind: P.union("start", "machine") }, () => taken.map((one) => describeStart(story, one)))
    .with({ kind: "round" }, ({ faults }) => [
      ...describeFaults(story, faults).flatMap(says),
      ...each(({ name, sends, receives, effects }) => ({
        text: `${name} ${[...sends, receives].join("; ")}`,
        details: effects,
      })),
    ])
    .with({ kind: P.union("wake", "receive") }, ({ kind }) =>
      each(({ name, sends, receives, effects }) => ({
        text: `${name} ${kind === "wake" ? "wakes" : receives}`,
        details: [...effects, ...sends],
      })),
    )
    .with({ kind: "crash" }, ({ node }) => says(`${nodeNames(story, [node])} crashes`))
    .with({ kind: "lose" }, ({ channel }) => struck(channel, "lost"))
    .with({ kind: "duplicate" }, ({ channel }) => struck(channel, "duplicated"))
    .exhaustive();
}

/** With no state after it, the handler threw. */
function describeMachineStep(before: Json | undefined, after: Json | undefined, label: string): Sentence {
  if (after === undefined)
    return { text: `${before === undefined ? "start" : "next"} is called`, details: [] };
  return before === undefined
    ? { text: showJson(after), details: [] }
    : { text: label, details: changes(before, after, "") };
}

function wayOf(story: Story, channel: number): string {
  const { from, to } = story.network.channels[channel];
  return `from ${nodeNames(story, [from])} to ${nodeNames(story, [to])}`;
}

function describeFaults(story: Story, { crashed = [], unsent = [], lost = [] }: RoundFaults): string[] {
  const crashes = crashed.map((node) => {
    const missed = unsent
      .map((channel) => story.network.channels[channel])
      .filter(({ from }) => from === node);
    const when =
      missed.length > 0
        ? ` before sending to ${nodeNames(story, [...new Set(missed.map(({ to }) => to))])}`
        : "";
    return `${nodeNames(story, [node])} crashes${when}`;
  });
  return [...crashes, ...lost.map((channel) => `the message ${wayOf(story, channel)} is lost`)];
}

function choiceIn({ chose }: NodeStep): string[] {
  return chose ? [`chooses ${chose.join(", then ")}`] : [];
}

function describeStart(story: Story, step: NodeStep): Sentence {
  const { node, state } = step;
  const { inputs } = story.network;
  const name = nodeNames(story, [node]);
  const input = inputs ? ` (input ${showJson(inputs[node])})` : "";
  return {
    text: state === undefined ? `${name} starts` : `${name}${input}: ${showJson(state)}`,
    details: choiceIn(step),
  };
}

/** The phrases for one node's step. */
interface Words {
  readonly name: string;
  readonly receives: string;
  readonly sends: readonly string[];
  readonly effects: readonly string[];
}

function wordsFor(story: Story, snapshot: Snapshot, step: NodeStep): Words {
  const { node, received = [], sent = [], state, output } = step;
  const { channels } = story.network;
  const from = ({ port }: Carried) => {
    const sender = nodeNames(story, [channels[snapshot.network.incoming[node][port]].from]);
    return snapshot.network.incoming[node][1] === undefined ? sender : `${sender} (port ${port})`;
  };
  const receipts = received.map((carried) => `${showJson(carried.message)} from ${from(carried)}`);
  const sends = broadcasts(sent).map(({ text, ports }) => {
    const receivers = ports.map((port) => channels[snapshot.network.outgoing[node][port]].to);
    if (!facesOneNode(story, snapshot, node)) return `sends ${text} to ${nodeNames(story, receivers)}`;
    return `sends ${text} to ${nodeNames(story, [receivers[0]])} on ${ports.length > 1 ? "both ports" : `port ${ports[0]}`}`;
  });
  const stateChanges = changes(snapshot.states[node], state, "");
  // An output often just shows fields of the state.
  const outputChanges = changes(snapshot.outputs[node], output, "output").filter(
    (change) => !stateChanges.includes(change.replace(/^output\./, "")),
  );
  return {
    name: nodeNames(story, [node]),
    receives: `receives ${receipts.join(", ") || "nothing"}`,
    sends,
    effects: [...choiceIn(step), ...stateChanges, ...outputChanges],
  };
}

/** Whether both of a node's ports face the same node, as in a two-way ring of one or two. */
function facesOneNode({ network }: Story, snapshot: Snapshot, node: number): boolean {
  const [first, second] = [0, 1].map((port) => network.channels[snapshot.network.outgoing[node][port]]);
  return second !== undefined && first.to === second.to;
}

/** Groups equal messages, but only those at the same place in their channels, so that each keeps its order. */
function broadcasts(sent: readonly Carried[]): { text: string; ports: number[] }[] {
  const counts: number[] = [];
  const places: Map<string, number[]>[] = [];
  for (const { port, message } of sent) {
    const [place, text] = [counts[port] ?? 0, showJson(message)];
    counts[port] = place + 1;
    places[place] ??= new Map();
    places[place].set(text, [...(places[place].get(text) ?? []), port]);
  }
  return places.flatMap((groups) => [...groups].map(([text, ports]) => ({ text, ports })));
}

function changes(before: Json, after: Json | undefined, path: string): string[] {
  return after === undefined ? [] : differences(fromJson(before), fromJson(after), path);
}
