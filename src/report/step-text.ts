import { listed } from "../base/words.ts";
import type { Scene } from "../counterexample/scenes.ts";
import type { Action, Carried, RoundFaults, Step, Story } from "../counterexample/story.ts";
import { namesOf } from "../network/notation.ts";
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

/** `scene` is the one before the step. */
export function describeStep(story: Story, scene: Scene, step: Step): Sentence[] {
  if (step.event === "crash")
    return [{ text: `${nodeNames(story, [step.actions[0].node])} crashes`, details: [] }];
  if (step.event !== "machine" && step.struck) {
    const way = wayOf(story, scene.channelInto(step.actions[0].node, step.struck.port));
    return [
      {
        text: `${showJson(step.struck.message)} ${way} is ${step.event === "lose" ? "lost" : "duplicated"}`,
        details: [],
      },
    ];
  }
  if (step.event !== "machine") {
    // A bare outcome is there only for replay: an exception at another node cut that step short.
    const taken = step.actions.filter(({ outcome, chose }) => outcome === undefined || chose !== undefined);
    return [
      ...describeFaults(story, step.faults),
      ...taken.map((action) => describeAction(story, scene, step.event, action)),
    ];
  }
  const [before] = scene.states;
  if (step.state === undefined)
    return [{ text: before === undefined ? "start is called" : "next is called", details: [] }];
  if (before === undefined) return [{ text: showJson(step.state), details: [] }];
  return [{ text: step.label, details: changes(before, step.state, "") }];
}

function wayOf(story: Story, channel: number): string {
  const { from, to } = story.network.channels[channel];
  return `from ${nodeNames(story, [from])} to ${nodeNames(story, [to])}`;
}

function describeFaults(
  story: Story,
  { crashed = [], unsent = [], lost = [] }: RoundFaults = {},
): Sentence[] {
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
  return [...crashes, ...lost.map((channel) => `the message ${wayOf(story, channel)} is lost`)].map(
    (text) => ({ text, details: [] }),
  );
}

function describeAction(story: Story, scene: Scene, event: Step["event"], action: Action): Sentence {
  const { node, received = [], sent = [], chose, state, output } = action;
  const { channels, inputs } = story.network;
  const name = nodeNames(story, [node]);
  const choice = chose ? [`chooses ${chose.join(", then ")}`] : [];
  if (event === "start") {
    const input = inputs ? ` (input ${showJson(inputs[node])})` : "";
    return {
      text: state === undefined ? `${name} starts` : `${name}${input}: ${showJson(state)}`,
      details: choice,
    };
  }
  const from = ({ port }: Carried) => {
    const sender = nodeNames(story, [channels[scene.channelInto(node, port)].from]);
    return scene.channelInto(node, 1) === undefined ? sender : `${sender} (port ${port})`;
  };
  const receipts = received.map((carried) => `${showJson(carried.message)} from ${from(carried)}`);
  const sends = broadcasts(sent).map(({ text, ports }) => {
    const receivers = ports.map((port) => channels[scene.channelOutOf(node, port)].to);
    if (!facesOneNode(story, scene, node)) return `sends ${text} to ${nodeNames(story, receivers)}`;
    return `sends ${text} to ${nodeNames(story, [receivers[0]])} on ${ports.length > 1 ? "both ports" : `port ${ports[0]}`}`;
  });
  const stateChanges = changes(scene.states[node], state, "");
  // An output often just shows fields of the state.
  const outputChanges = changes(scene.outputs[node], output, "output").filter(
    (change) => !stateChanges.includes(change.replace(/^output\./, "")),
  );
  const effects = [...choice, ...stateChanges, ...outputChanges];
  const receives = `receives ${receipts.join(", ") || "nothing"}`;
  if (event === "round") return { text: `${name} ${[...sends, receives].join("; ")}`, details: effects };
  return { text: `${name} ${event === "wake" ? "wakes" : receives}`, details: [...effects, ...sends] };
}

/** Whether both of a node's ports face the same node, as in a two-way ring of one or two. */
function facesOneNode({ network }: Story, scene: Scene, node: number): boolean {
  const [first, second] = [0, 1].map((port) => network.channels[scene.channelOutOf(node, port)]);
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
