// An object may stand in two places of a value, as after `state.current = state.jobs[0]`. JSON would make it two
// objects, and an edit of one would then miss the other. So such a value's text has a second line, which gives for each
// object in the value the first place that holds the same one.
import { mapParts, partsIn } from "./containers.ts";
import { behindDraft } from "./draft.ts";
import { encode } from "./encode.ts";

/** JSON has no raw line break, so only a text with aliases ends in one. */
export const hasAliases = (text: string) => text[text.length - 1] === "\n";

/** The text of the value alone, as it is shown and saved. */
export function withoutAliases(text: string): string {
  return hasAliases(text) ? text.slice(0, text.indexOf("\n")) : text;
}

/** As `encode`, but `decode` then gives back one object wherever there was one. */
export function encodeWithAliases(
  value: unknown,
  name: string,
  keepsOrder?: boolean,
  objects: object[] = [],
  encoder = encode,
): string {
  const text = encoder(value, name, keepsOrder, objects);
  if (!hasRepeats(objects)) return text;
  const firsts = new Map<object, number>();
  const places = placesIn(value).map((object, at) => firsts.get(object) ?? (firsts.set(object, at) && at));
  return `${text}\n${places}\n`;
}

/** Takes the objects in a value. The first is the value itself, which cannot come again. */
export function hasRepeats(objects: readonly object[]): boolean {
  if (objects.length > 16) return new Set(objects).size < objects.length;
  for (let i = 2; i < objects.length; i++) if (objects.indexOf(objects[i]) < i) return true;
  return false;
}

/** Takes what was decoded from the first line of `text`, and makes the objects one that the second line says were. */
export function withAliasesOf(text: string, value: unknown): unknown {
  const [objects, places] = [placesIn(value), text.split("\n")[1].split(",")];
  const firsts = new Map<unknown, object>(objects.map((object, at) => [object, objects[Number(places[at])]]));
  const copies = new Map<object, object>();
  const copy = (part: unknown): unknown => {
    const first = firsts.get(part);
    if (first && !copies.has(first)) copies.set(first, mapParts(first, copy));
    return first ? copies.get(first) : part;
  };
  return copy(value);
}

/** The object at each place. Keys are taken in sorted order, so that the places do not depend on their own. */
function placesIn(value: unknown, objects: object[] = []): object[] {
  if (typeof value !== "object" || value === null) return objects;
  const plain = behindDraft(value);
  objects.push(plain);
  const keys = plain instanceof Set || plain instanceof Map ? undefined : Object.keys(plain).sort();
  for (const part of keys?.map((key) => Reflect.get(plain, key)) ?? partsIn(plain)) placesIn(part, objects);
  return objects;
}
