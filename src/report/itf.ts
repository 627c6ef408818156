import { match } from "ts-pattern";
import { range } from "../model/base/arrays.ts";
import { describeNetwork, namedNodes } from "../model/network/notation.ts";
import { fromJson, type Json } from "../model/value/decode.ts";
import { show } from "../model/value/show.ts";
import { entriesOf, isSparse } from "../model/value/sparse.ts";
import { Snapshot } from "../trace/snapshot.ts";
import type { Step, Story } from "../trace/story.ts";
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
  // A bag or a set has no order, and a lasso's last state must equal an earlier one.
  const inOrder = (messages: (Json | undefined)[]) =>
    environment?.unordered || environment?.unreliable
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
      messages: inOrder(
        [...(snapshot.everSent ?? snapshot.inFlight)[index].values()].map(({ message }) => message),
      ).map(recorded),
    })),
  };
}

// Apalache reads a trace by its variables' types, and its reader knows neither null nor variants nor `{ a: Int }`.
// So each place in a variable gets one type that fits every value that it has in the run.

interface Encoding {
  /** In Apalache's notation. */
  readonly type: string;
  write(value: unknown): Json;
}

type Kind = "bool" | "int" | "number" | "str" | "list" | "set" | "map" | "record";
type Fields = Readonly<Record<string, unknown>>;

/** Quint drops a field that starts with __, and Apalache's lexer takes the others for the start of a type. */
const FIELD = /^(?!__|Int|Real|Bool|Str|Set|Seq|Variant)[A-Za-z_]\w*$/;

// It goes through BigInt, since 1e21 would be written with its exponent.
const INT: Encoding = { type: "Int", write: (value) => ({ "#bigint": String(BigInt(value as number)) }) };

function encodingOf(all: readonly unknown[]): Encoding {
  const values = [...new Set(all)];
  const present = values.filter((value) => value != null);
  const kinds = [...new Set(present.map(kindOf))].sort();
  if (kinds.length > 1) return union(kinds, present);
  const encoding = kinds.length === 0 ? INT : ofKind(kinds[0], present);
  return present.length < values.length ? optional(encoding) : encoding;
}

function kindOf(value: unknown): Kind {
  if (typeof value === "boolean") return "bool";
  if (typeof value === "string") return "str";
  if (typeof value === "bigint" || Number.isInteger(value)) return "int";
  if (typeof value === "number") return "number";
  if (Array.isArray(value)) return isSparse(value) ? "map" : "list";
  if (value instanceof Set) return "set";
  return value instanceof Map ? "map" : "record";
}

function ofKind(kind: Kind, values: readonly unknown[]): Encoding {
  return match<Kind, Encoding>(kind)
    .with("bool", () => ({ type: "Bool", write: (value) => value as boolean }))
    .with("str", () => ({ type: "Str", write: (value) => value as string }))
    .with("int", () => INT)
    .with("number", () => ({ type: "Str", write: (value) => show(value) }))
    .with("list", () => list(values as unknown[][]))
    .with("set", () => set(values as Set<unknown>[]))
    .with("map", () => map(values))
    .with("record", () => record(values as Fields[]))
    .exhaustive();
}

function optional({ type, write }: Encoding): Encoding {
  return { type: `Seq(${type})`, write: (value) => (value == null ? [] : [write(value)]) };
}

/** A record with a field for each kind, of which at most one is filled. */
function union(kinds: readonly Kind[], values: readonly unknown[]): Encoding {
  const ofOne = (kind: Kind) => values.filter((value) => kindOf(value) === kind);
  return withFields(
    kinds.map((kind) => [kind, optional(ofKind(kind, ofOne(kind)))]),
    (value, kind) => (value != null && kindOf(value) === kind ? value : undefined),
  );
}

function list(lists: readonly unknown[][]): Encoding {
  const items = lists.flat();
  const { length } = lists[0];
  const kindsIn = (values: readonly unknown[]) =>
    new Set(values.filter((value) => value != null).map(kindOf)).size;
  const column = (place: number) => lists.map((each) => each[place]);
  const isTuple =
    kindsIn(items) > 1 &&
    lists.every((each) => each.length === length) &&
    range(length).every((place) => kindsIn(column(place)) <= 1);
  if (!isTuple) {
    const { type, write } = encodingOf(items);
    return { type: `Seq(${type})`, write: (value) => (value as unknown[]).map(write) };
  }
  const places = range(length).map((place) => encodingOf(column(place)));
  return {
    type: `<<${places.map(({ type }) => type).join(", ")}>>`,
    write: (value) => ({ "#tup": places.map(({ write }, place) => write((value as unknown[])[place])) }),
  };
}

function set(sets: readonly Set<unknown>[]): Encoding {
  const { type, write } = encodingOf(sets.flatMap((each) => [...each]));
  return { type: `Set(${type})`, write: (value) => ({ "#set": [...(value as Set<unknown>)].map(write) }) };
}

function pairsIn(value: unknown): (readonly [unknown, unknown])[] {
  if (value instanceof Map) return [...value];
  return Array.isArray(value) ? [...entriesOf(value)] : Object.entries(value as Fields);
}

function map(maps: readonly unknown[]): Encoding {
  const pairs = maps.flatMap(pairsIn);
  const [keys, values] = [0, 1].map((side) => encodingOf(pairs.map((pair) => pair[side])));
  return {
    type: `(${keys.type} -> ${values.type})`,
    write: (value) => ({
      "#map": pairsIn(value).map(([key, item]) => [keys.write(key), values.write(item)]),
    }),
  };
}

function record(records: readonly Fields[]): Encoding {
  const names = [...new Set(records.flatMap(Object.keys))];
  // Apalache has no empty record.
  if (names.length === 0 || !names.every((name) => FIELD.test(name))) return map(records);
  const own = (value: unknown, name: string) =>
    Object.hasOwn(value as Fields, name) ? (value as Fields)[name] : undefined;
  // Quint takes exactly these fields for a variant, and throws unless the tag is a string.
  const isVariant = names.length === 2 && names.includes("tag") && names.includes("value");
  if (isVariant && records.some(({ tag }) => typeof tag !== "string")) return map(records);
  return withFields(
    names.map((name) => [name, encodingOf(records.map((each) => own(each, name)))]),
    own,
  );
}

function withFields(
  fields: readonly (readonly [string, Encoding])[],
  read: (value: unknown, name: string) => unknown,
): Encoding {
  return {
    type: `[${fields.map(([name, { type }]) => `${name}: ${type}`).join(", ")}]`,
    write: (value) => Object.fromEntries(fields.map(([name, { write }]) => [name, write(read(value, name))])),
  };
}
