import { freeze } from "immer";
import { times } from "../base/arrays.ts";
import { SHORT, sparseArray } from "./sparse.ts";

/** A value's canonical text, parsed: how values stand in stories and files. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A text without this character is plain JSON. One character is quicker to look for than a whole tag. */
const TAG = "#";

/** A private copy of the value that `encode` wrote, with its keys in the order of the text. */
export function decode(text: string): unknown {
  return text.includes(TAG) ? fromJson(JSON.parse(text)) : JSON.parse(text);
}

/** Like `decode`, but frozen all the way down, so that the value can be shared. */
export function decodeFrozen(text: string): unknown {
  return frozen(decode(text));
}

/** A private copy of `value`, which was decoded from `text`. That is four times as quick as parsing the text again. */
export function decodeLike(text: string, value: unknown): unknown {
  return text.includes(TAG) || text.includes("__proto__") ? decode(text) : copied(value as Json);
}

function copied(json: Json): Json {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return times(json.length, (i) => copied(json[i]));
  const record: Record<string, Json> = {};
  for (const key of Object.keys(json)) record[key] = copied(json[key]);
  return record;
}

function frozen(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Set || value instanceof Map) {
    for (const entry of value.entries()) entry.forEach(frozen);
    // Unlike Object.freeze, immer's locks the contents.
    return freeze(value);
  }
  if (Array.isArray(value) && value.length <= SHORT) for (let i = 0; i < value.length; i++) frozen(value[i]);
  else for (const key in value) frozen((value as Record<string, unknown>)[key]);
  return Object.freeze(value);
}

/** The value that this parsed text stands for. */
export function fromJson(json: Json): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map(fromJson);
  const keys = Object.keys(json);
  const body = json[keys[0]];
  switch (keys[0]) {
    case "#undefined":
      return undefined;
    case "#number":
      return Number(body);
    case "#bigint":
      return BigInt(body as string);
    case "#sparse":
      return sparseArray(...(fromJson(body) as [number, [number, unknown][]]));
    case "#set":
      return new Set(fromJson(body) as unknown[]);
    case "#map":
      return new Map(fromJson(body) as [unknown, unknown][]);
    default:
      return Object.fromEntries(
        keys.map((key) => [key.startsWith("#") ? key.slice(1) : key, fromJson(json[key])]),
      );
  }
}
