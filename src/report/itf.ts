import { describeNetwork } from "../network/notation.ts";
import { Snapshot } from "../trace/snapshot.ts";
import type { Step, Story } from "../trace/story.ts";
import { fromJson, type Json } from "../value/decode.ts";
import { show } from "../value/show.ts";
import { entriesOf, isSparse } from "../value/sparse.ts";
import { namesIn } from "./step-text.ts";
import { conclusion } from "./story-text.ts";

/** A run in Apalache's Informal Trace Format, one state a line. A lasso's last state repeats state `loop`. */
export function itfText(story: Story, name: string, notes: readonly string[] = []): string {
  const { failure, loopsTo } = story;
  const snapshot = new Snapshot(story);
  const states = story.steps.map((step, index) => {
    snapshot.play(step);
    const meta = { index, action: actionOf(story, step) };
    return `    ${JSON.stringify({ "#meta": meta, ...variables(story, snapshot, index) })}`;
  });
  const meta = {
    format: "ITF",
    source: name,
    description: [...notes, ...(failure ? [conclusion(story, failure)] : [])].join(" "),
    network: describeNetwork(story.network),
    property: failure?.property,
  };
  const fields = [
    `"#meta": ${JSON.stringify(meta)}`,
    `"vars": ${JSON.stringify(Object.keys(variables(story, snapshot, 0)))}`,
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

function variables(
  { kind, network, failure }: Story,
  snapshot: Snapshot,
  step: number,
): Record<string, Json> {
  // Where `start` threw, there is no state.
  const recorded = (json: Json | undefined) => expression(json === undefined ? json : fromJson(json));
  if (kind === "machine") return { state: recorded(snapshot.states[0]) };
  const { uids, roles, environment } = network;
  // A map's keys must differ, and be of one type.
  const keys = (new Set(uids).size < uids.length ? namesIn(network) : uids).map(expression);
  // A bag has no order, and a lasso's last state must equal an earlier one.
  const inOrder = (messages: Json[]) =>
    environment?.unordered
      ? messages
          .map((each) => JSON.stringify(each))
          .sort()
          .map((text) => JSON.parse(text))
      : messages;
  const byUid = (value: (node: number) => Json) => ({
    "#map": keys.map((key, node) => [key, value(node)]),
  });
  const operations = failure?.operations
    ?.filter(({ from }) => from <= step)
    .map(({ node, call, from, result, to = Infinity }) => ({
      node: keys[node],
      call: recorded(call),
      from: expression(from),
      // A list of one or none, so that pending operations have the same type as the others.
      returned: to <= step ? [{ result: recorded(result), at: expression(to) }] : [],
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
      outPort: expression(outPort),
      inPort: expression(inPort),
      messages: inOrder(snapshot.inFlight[index].map(({ message }) => recorded(message))),
    })),
  };
}

function expression(value: unknown): Json {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "bigint" || (typeof value === "number" && Number.isInteger(value))) {
    // Through BigInt, since 1e21 would be written with its exponent.
    return { "#bigint": String(BigInt(value)) };
  }
  if (typeof value !== "object" || value === null) return { "#unserializable": show(value) };
  if (Array.isArray(value))
    return isSparse(value) ? expression(new Map(entriesOf(value))) : value.map(expression);
  if (value instanceof Set) return { "#set": [...value].map(expression) };
  const fields: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  // A record's fields may not start with #, but a map's keys may.
  if (value instanceof Map || Object.keys(value).some((key) => key.startsWith("#"))) {
    return { "#map": fields.map((entry) => entry.map(expression)) };
  }
  return Object.fromEntries(fields.map(([key, field]) => [key, expression(field)]));
}
