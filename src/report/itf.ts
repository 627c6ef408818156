import { describeNetwork, namedNodes } from "../model/network/notation.ts";
import { fromJson, type Json } from "../model/value/decode.ts";
import { Snapshot } from "../trace/snapshot.ts";
import type { Step, Story } from "../trace/story.ts";
import { encodingOf } from "./itf-encoding.ts";
import { namesIn } from "./step-text.ts";
import { conclusion } from "./story-text.ts";

/** A run in Apalache's Informal Trace Format, one state a line. A lasso's last state repeats state `loop`. */
export function itfText(story: Story, name: string, notes: readonly string[] = []): string {
  const { failure, loopsTo } = story;
  const snapshot = new Snapshot(story);
  const recorded = reviver();
  const values = story.steps.map((step, index) => {
    snapshot.play(step);
    return variables(story, snapshot, index, recorded);
  });
  const vars = Object.keys(values[0]);
  const encodings = vars.map((name) => encodingOf(values.map((state) => state[name])));
  const states = story.steps.map((step, index) => {
    const written = vars.map((name, place) => [name, encodings[place].write(values[index][name])]);
    const meta = { index, action: actionOf(story, step) };
    return `    ${JSON.stringify({ "#meta": meta, ...Object.fromEntries(written) })}`;
  });
  const meta = {
    format: "ITF",
    source: name,
    description: [...notes, ...(failure ? [conclusion(story, failure)] : [])].join(" "),
    network: describeNetwork(story.network),
    nodeNames: story.network.names && namedNodes(story.network),
    property: failure?.property,
    varTypes: Object.fromEntries(vars.map((name, place) => [name, encodings[place].type])),
  };
  const fields = [
    `"#meta": ${JSON.stringify(meta)}`,
    `"vars": ${JSON.stringify(vars)}`,
    `"states": [\n${states.join(",\n")}\n  ]`,
    ...(loopsTo === undefined ? [] : [`"loop": ${loopsTo}`]),
  ];
  return `{\n  ${fields.join(",\n  ")}\n}\n`;
}

function actionOf({ network }: Story, step: Step): string {
  if (step.event === "machine") return step.label || "start";
  const names = namesIn(network);
  const { crashed = [], restarted = [], lost = [] } = step.faults ?? {};
  const receivers = (channels: readonly number[]) => channels.map((channel) => network.channels[channel].to);
  const at = (what: string, nodes: readonly number[]) => nodes.map((node) => `${what} at ${names[node]}`);
  const isOfAll = step.event === "start" || step.event === "round";
  return [
    ...(isOfAll ? [step.event] : at(step.name ?? step.event, [step.actions[0].node])),
    ...at("crash", crashed),
    ...at("restart", restarted),
    ...at("lose", receivers(lost)),
    ...at("lie", receivers(step.lies?.map(({ channel }) => channel) ?? [])),
  ].join(", ");
}

type Reviver = (json: Json | undefined) => unknown;

/** Most of a state is as it was a step before, and is then shared. Where `start` threw, there is no value. */
function reviver(): Reviver {
  const known = new Map<Json, unknown>();
  return (json) => {
    if (json === undefined) return undefined;
    if (!known.has(json)) known.set(json, fromJson(json));
    return known.get(json);
  };
}

function variables(
  { kind, network, failure }: Story,
  snapshot: Snapshot,
  step: number,
  recorded: Reviver,
): Record<string, unknown> {
  if (kind === "machine") return { state: recorded(snapshot.states[0]) };
  const { uids, roles, environment } = network;
  // A map's keys must differ, and be of one type.
  const keys: readonly unknown[] = new Set(uids).size < uids.length ? namesIn(network) : uids;
  // A bag has no order, and a lasso's last state must equal an earlier one.
  const inOrder = (messages: (Json | undefined)[]) =>
    environment?.unordered
      ? messages
          .map((each) => JSON.stringify(each))
          .sort()
          .map((text) => JSON.parse(text))
      : messages;
  const byUid = (value: (node: number) => unknown) => new Map(keys.map((key, node) => [key, value(node)]));
  const operations = failure?.operations
    ?.filter(({ from }) => from <= step)
    .map(({ node, call, from, result, to = Infinity }) => ({
      node: keys[node],
      call: recorded(call),
      from,
      // A list of one or none, so that pending operations have the same type as the others.
      returned: to <= step ? [{ result: recorded(result), at: to }] : [],
    }));
  const nodes = {
    states: byUid((node) => recorded(snapshot.states[node])),
    outputs: byUid((node) => recorded(snapshot.outputs[node])),
    ...(environment?.crashes ? { crashed: byUid((node) => snapshot.crashed.has(node)) } : {}),
    ...(environment?.byzantine ? { byzantine: byUid((node) => snapshot.byzantine.has(node)) } : {}),
    ...(roles && { roles: byUid((node) => roles[node]) }),
    ...(snapshot.history !== undefined && { history: recorded(snapshot.history) }),
    ...(operations && { operations }),
  };
  if (kind === "synchronous") return nodes;
  return {
    ...nodes,
    awake: byUid((node) => snapshot.awake.has(node)),
    channels: snapshot.network.channels.map(({ from, to, outPort, inPort }, index) => ({
      from: keys[from],
      to: keys[to],
      outPort,
      inPort,
      messages: inOrder(snapshot.inFlight[index].map(({ message }) => message)).map(recorded),
    })),
  };
}
