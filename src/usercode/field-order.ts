// A search sorts the keys of objects, so that equal states merge. A story puts them back in the order of the code.
import type { Json } from "../model/value/decode.ts";
import type { Code } from "./code.ts";
import { WHOLE } from "./syntax.ts";

/** Turns a canonical text into a value of a story. `isSorted` is for a text whose keys are always sorted, as an output's are. */
export type Parse = (text: string, isSorted?: boolean) => Json;

/**
 * Orders the fields of each record like the most similar object that the code writes out. Where the search `keepsOrder`,
 * a text already has the order that the code sees.
 */
export function parserInOrderOf(
  { records, words }: Pick<Code, "records" | "words">,
  keepsOrder: boolean,
): Parse {
  const orders = new Map<string, string[]>();
  const ordered = (json: Json): Json => {
    if (typeof json !== "object" || json === null) return json;
    if (Array.isArray(json)) return json.map(ordered);
    const keys = Object.keys(json);
    const id = JSON.stringify(keys);
    const order = orders.get(id) ?? orderOf(new Set(keys), records, words);
    orders.set(id, order);
    return Object.fromEntries(order.map((key) => [key, ordered(json[key])]));
  };
  return (text, isSorted = !keepsOrder) => (isSorted ? ordered(JSON.parse(text)) : JSON.parse(text));
}

function orderOf(keys: ReadonlySet<string>, records: Code["records"], words: Code["words"]): string[] {
  // The canonical text doubles a leading #.
  const escaped = (key: string) => key.replace(/^#/, "##");
  const has = (key: string) => keys.has(escaped(key));
  const alike = records
    .map((record) => ({ record, shared: record.filter(has).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared || a.record.length - b.record.length);
  // In `{ kind: "forward", ...request }`, the fields before the spread come before those of `request`.
  const before = (record: readonly string[]) => record.slice(0, Math.max(0, record.indexOf(WHOLE)));
  const leading = alike[0]?.shared === keys.size ? [] : records.map(before).filter((each) => each.every(has));
  // A field that is only ever assigned to is in no literal, so it goes by where it is first named.
  const named = [...leading.flat(), ...alike.flatMap(({ record }) => record), ...words];
  return [...new Set([...named.filter(has).map(escaped), ...keys])];
}
