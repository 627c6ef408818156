import { match, P } from "ts-pattern";
import type { Faults } from "../engine/systems/action.ts";
import { listed, plural } from "../model/base/words.ts";
import { namesOf } from "../model/network/notation.ts";
import { fromJson, type Json } from "../model/value/decode.ts";
import { differences, show } from "../model/value/show.ts";
import type { Snapshot } from "../trace/snapshot.ts";
import { messageIn, nodeStepsOf, replayStepOf } from "../trace/steps.ts";
import type { Carried, NodeStep, Step, Story } from "../trace/story.ts";

/** What one actor did, and what came of it. */
export interface Sentence {
  readonly text: string;
  readonly details: readonly string[];
  /** A sentence about the network has no node. */
  readonly node?: number;
}

/** The spec's label for a message, if it has one. */
export type LabelOf = (message: Json) => string | undefined;

export const NO_LABELS: LabelOf = () => undefined;

/** More reads or writes of one step than this share a line. */
const MAX_ACCESS_LINES = 6;

export function stepNoun({ kind }: Story): string {
  return { synchronous: "round", asynchronous: "event", machine: "step" }[kind];
}

export function showJson(json: Json): string {
  return show(fromJson(json));
}

const knownNames = new WeakMap<object, string[]>();

export function namesIn(network: Story["network"]): string[] {
  return knownNames.get(network) ?? (knownNames.set(network, namesOf(network.uids)).get(network) as string[]);
}

/** "nodes 1 and 2", or by their roles "acceptor 1 and proposers 4 and 5". */
export function nodeNames({ network }: Story, nodes: readonly number[]): string {
  const roleOf = (node: number) => network.roles?.[node] ?? "node";
  const groups = [...new Set(nodes.map(roleOf))].map((role) => {
    const names = nodes
      .filter((node) => roleOf(node) === role)
      .map((node) => namesIn(network)[node] + (network.names?.[node] ? ` (${network.names[node]})` : ""));
    return `${names.length === 1 ? role : plural(role)} ${listed(names)}`;
  });
  return listed(groups);
}

/** `snapshot` is the one before the step. Where a sentence names a message by its label, a detail gives the value. */
export function describeStep(story: Story, snapshot: Snapshot, step: Step, labelOf = NO_LABELS): Sentence[] {
  if (step.event === "machine") return [describeMachineStep(snapshot.states[0], step)];
  const sentences = describeAction(story, snapshot, step, labelOf);
  if (step.history === undefined || snapshot.history === undefined) return sentences;
  const noted = changes(snapshot.history, step.history, "history");
  const last = sentences.at(-1);
  if (last === undefined || step.event === "round")
    return [...sentences, { text: "the history changes", details: noted }];
  return sentences.with(-1, { ...last, details: [...last.details, ...noted] });
}

function describeAction(story: Story, snapshot: Snapshot, step: Step, labelOf: LabelOf): Sentence[] {
  // A bare outcome is there only for replay: an exception at another node cut that step short.
  const taken = nodeStepsOf(step).filter(
    ({ outcome, chose }) => outcome === undefined || chose !== undefined,
  );
  const { action } = replayStepOf(step, snapshot.network);
  const { faults = {} } = action;
  const says = (text: string): Sentence[] => [{ text, details: [] }];
  const struck = (channel: number, fate: string): Sentence[] => {
    const message = messageIn(step)?.message ?? null;
    const [label, value] = [labelOf(message), showJson(message)];
    const text = `${label ?? value} ${wayOf(story, snapshot, channel)} is ${fate}`;
    return [{ text, details: label ? [`${label} is ${value}`] : [] }];
  };
  const each = (say: (words: Words, node: number) => Sentence) =>
    taken.map((one) => ({ ...say(wordsFor(story, snapshot, one, labelOf), one.node), node: one.node }));
  const does = (verb: (words: Words) => string) =>
    each((words) => ({
      text: `${words.name} ${verb(words)}`,
      details: [
        ...words.effects,
        ...words.sends,
        ...(faults.crashed ?? []).map((node) => describeCrash(story, snapshot, node, faults)),
      ],
    }));
  return match(action)
    .with({ kind: P.union("start", "machine") }, () =>
      taken.map((one) => ({ ...describeStart(story, one, faults), node: one.node })),
    )
    .with({ kind: "round" }, () => [
      ...describeFaults(story, snapshot, faults).flatMap(says),
      ...each(({ name, sends, receives, effects }, node) => ({
        text: `${name} ${faults.restarted?.includes(node) ? "restarts" : [...sends, receives].join("; ")}`,
        details: effects,
      })),
    ])
    .with({ kind: "wake" }, () => does(() => "wakes"))
    .with({ kind: "action" }, ({ name }) => does(() => `takes the action ${name}`))
    .with({ kind: P.union("receive", "lie") }, ({ kind, channel }) =>
      does(({ receives }) =>
        kind === "receive" && snapshot.isRepeat(channel, step) ? `${receives} again` : receives,
      ),
    )
    .with({ kind: "restart" }, () => does(() => "restarts"))
    .with({ kind: "crash" }, ({ node }) => says(`${nodeNames(story, [node])} crashes`))
    .with({ kind: "lose" }, ({ channel }) => struck(channel, "lost"))
    .with({ kind: "drop" }, ({ node, channel }) =>
      struck(channel, `dropped: ${nodeNames(story, [node])} is down`),
    )
    .with({ kind: "duplicate" }, ({ channel }) => struck(channel, "duplicated"))
    .exhaustive();
}

/** With no state after it, the handler threw. */
function describeMachineStep(before: Json | undefined, step: Step & { event: "machine" }): Sentence {
  const { state: after, label, read = [], wrote } = step;
  if (before === undefined)
    return { text: after === undefined ? "start is called" : showJson(after), details: [] };
  const said = (verb: string, cells: readonly string[]) =>
    cells.length > MAX_ACCESS_LINES
      ? [`${verb} ${cells.join(", ")}`]
      : cells.map((cell) => `${verb} ${cell}`);
  const effects = wrote ? said("writes", wrote) : changes(before, after, "");
  return {
    text: label || "next is called",
    details: [...said("reads", read), ...choiceIn(step), ...effects],
  };
}

/** The processes that take a machine's steps or call its operations, each of which gets a lane. */
export function processesIn({ kind, steps, failure }: Story): string[] {
  const callers = kind === "machine" ? (failure?.operations ?? []).map(({ node }) => String(node)) : [];
  const takers = steps.flatMap((step) => (step.event === "machine" && step.process) || []);
  return [...new Set([...callers, ...takers])].sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));
}

function wayOf(story: Story, { network }: Snapshot, channel: number): string {
  const { from, to } = network.channels[channel];
  return `from ${nodeNames(story, [from])} to ${nodeNames(story, [to])}`;
}

function describeFaults(story: Story, snapshot: Snapshot, faults: Faults): string[] {
  const { crashed = [], lost = [] } = faults;
  return [
    ...crashed.map((node) => `${nodeNames(story, [node])} ${describeCrash(story, snapshot, node, faults)}`),
    ...lost.map((channel) => `the message ${wayOf(story, snapshot, channel)} is lost`),
  ];
}

function describeCrash(story: Story, { network }: Snapshot, node: number, { unsent = [] }: Faults): string {
  const missed = unsent.map((channel) => network.channels[channel]).filter(({ from }) => from === node);
  if (missed.length === 0) return "crashes";
  return `crashes before sending ${story.kind === "synchronous" ? "" : "the rest, "}to ${nodeNames(story, [...new Set(missed.map(({ to }) => to))])}`;
}

function choiceIn({ chose, flipped = [] }: Pick<NodeStep, "chose" | "flipped">): string[] {
  const verbAt = (place: number) => (flipped.includes(place) ? "flips " : "chooses ");
  const words = chose?.map((text, at) => (at > 0 && verbAt(at - 1) === verbAt(at) ? "" : verbAt(at)) + text);
  return words ? [words.join(", then ")] : [];
}

function describeStart(story: Story, step: NodeStep, { byzantine }: Faults): Sentence {
  const { node, state } = step;
  const { inputs } = story.network;
  const name = nodeNames(story, [node]);
  if (byzantine?.includes(node)) return { text: `${name} is Byzantine`, details: [] };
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

function wordsFor(story: Story, snapshot: Snapshot, step: NodeStep, labelOf: LabelOf): Words {
  const { node, received = [], sent = [], state, output } = step;
  const { channels, incoming } = snapshot.network;
  // Nodes that know their neighbours go by uids.
  const namesPorts = incoming[node][1] !== undefined && !story.network.selfChannels && !story.network.roles;
  const values: string[] = [];
  const receipts = received.map(({ port, message }) => {
    const index = channels[incoming[node][port]].from;
    const sender = `${snapshot.byzantine.has(index) ? "Byzantine " : ""}${nodeNames(story, [index])}`;
    const [label, value, where] = [labelOf(message), showJson(message), namesPorts ? ` (port ${port})` : ""];
    if (label) values.push(`${label}${where} is ${value}`);
    return label ? `${label} from ${sender}` : `${value} from ${sender}${where}`;
  });
  const sends = broadcasts(sent).map(({ message, ports }) => {
    const text = labelOf(message) ?? showJson(message);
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
    effects: [...new Set(values), ...choiceIn(step), ...stateChanges, ...outputChanges],
  };
}

/** Whether both of a node's ports face the same node, as in a two-way ring of one or two. */
function facesOneNode({ network }: Story, snapshot: Snapshot, node: number): boolean {
  const [first, second] = [0, 1].map((port) => network.channels[snapshot.network.outgoing[node][port]]);
  return second !== undefined && first.to === second.to;
}

/** Groups equal messages, but only those at the same place in their channels, so that each keeps its order. */
function broadcasts(sent: readonly Carried[]): { message: Json; ports: number[] }[] {
  const counts: number[] = [];
  const places: Map<string, { message: Json; ports: number[] }>[] = [];
  for (const { port, message } of sent) {
    const [place, text] = [counts[port] ?? 0, showJson(message)];
    counts[port] = place + 1;
    places[place] ??= new Map();
    places[place].set(text, { message, ports: [...(places[place].get(text)?.ports ?? []), port] });
  }
  return places.flatMap((groups) => [...groups.values()]);
}

function changes(before: Json, after: Json | undefined, path: string): string[] {
  return after === undefined ? [] : differences(fromJson(before), fromJson(after), path);
}
