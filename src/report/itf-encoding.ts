import { match } from "ts-pattern";
import { range } from "../model/base/arrays.ts";
import type { Json } from "../model/value/decode.ts";
import { show } from "../model/value/show.ts";
import { entriesOf, isSparse } from "../model/value/sparse.ts";

// Apalache reads a trace by its variables' types, and its reader knows neither null nor variants nor `{ a: Int }`.
// So each place in a variable gets one type that fits every value that it has in the run.

export interface Encoding {
  /** In Apalache's notation. */
  readonly type: string;
  write(value: unknown): Json;
}

type Kind = "bool" | "int" | "number" | "str" | "list" | "set" | "map" | "record";
type Fields = Readonly<Record<string, unknown>>;

/** Quint drops a field that starts with __, and Apalache's lexer takes the others for the start of a type. */
const FIELD = /^(?!__|Int|Real|Bool|Str|Set|Seq|Variant)[A-Za-z_]\w*$/;

// Through BigInt, since 1e21 would be written with its exponent.
const INT: Encoding = { type: "Int", write: (value) => ({ "#bigint": String(BigInt(value as number)) }) };

export function encodingOf(all: readonly unknown[]): Encoding {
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
