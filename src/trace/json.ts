// The JSON of a story can be far larger than the story, whose equal values are shared. So it is never one string here.
import { isRecord } from "../model/value/show.ts";

type Fields = Record<string, unknown>;

/** The levels from a file's body down to one message: `steps`, a step, `actions`, an action, `sent` and an entry. */
const DEPTH = 6;

/** What `JSON.stringify` gives, in pieces that each hold at most one state or message. */
export function* jsonPieces(value: unknown, { sortKeys = false } = {}, depth = DEPTH): Generator<string> {
  if (depth === 0 || typeof value !== "object" || value === null || Object.values(value).every(isNumber)) {
    yield JSON.stringify(value, sortKeys ? (_, each) => (isRecord(each) ? sorted(each) : each) : undefined) ??
      "null";
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield index === 0 ? "[" : ",";
      yield* jsonPieces(item, { sortKeys }, depth - 1);
    }
    yield "]";
  } else {
    const fields = definedIn(sortKeys ? sorted(value as Fields) : value);
    yield "{";
    for (const [index, [key, item]] of fields.entries()) {
      yield `${index === 0 ? "" : ","}${JSON.stringify(key)}:`;
      yield* jsonPieces(item, { sortKeys }, depth - 1);
    }
    yield "}";
  }
}

/** Whether two values have the same JSON, apart from the order of keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b || typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  if (Array.isArray(a) || Array.isArray(b))
    return (
      Array.isArray(a) &&
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((item, i) => sameJson(item, b[i]))
    );
  const fields = definedIn(a);
  return (
    fields.length === definedIn(b).length && fields.every(([key, item]) => sameJson(item, (b as Fields)[key]))
  );
}

const isNumber = (value: unknown) => typeof value === "number";

const definedIn = (fields: object) => Object.entries(fields).filter(([, item]) => item !== undefined);

const sorted = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1)));
