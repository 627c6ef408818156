import type { UidPlaces } from "../../model/uid-places.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord } from "../../model/value/show.ts";

/** What to put for a uid. It gives nothing for a number that is none. */
export type Mark = (uid: number) => string | undefined;

export function markFor(place: number): string {
  return `\0uid ${place}`;
}

/** Whether two states or messages are equal but that each `us[i]` in one is `vs[i]` in the other, with no other uids. */
export function correspond(
  first: unknown,
  second: unknown,
  us: readonly number[],
  vs: readonly number[],
  places: UidPlaces,
): boolean {
  let stranger = false;
  const form = (value: unknown, uids: readonly number[]) => {
    const marked = markDeclared(value, places, (uid) => {
      stranger ||= !uids.includes(uid);
      return markFor(uids.indexOf(uid));
    });
    return encode(marked, "value");
  };
  return form(first, us) === form(second, vs) && !stranger;
}

/** The value with a mark for each uid in its declared places. */
export function markDeclared(value: unknown, places: UidPlaces | undefined, mark: Mark): unknown {
  if (!places) return value;
  if (typeof value === "number") return places === true ? (mark(value) ?? value) : value;
  const inner = (item: unknown) => markDeclared(item, places, mark);
  if (value instanceof Set) return new Set([...value].map(inner));
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [inner(key), inner(item)]));
  const part = (key: string | number) => places === true || Reflect.get(places, key);
  if (Array.isArray(value))
    return Array.isArray(places)
      ? value.map((item, i) => markDeclared(item, part(i), mark))
      : value.map(inner);
  if (!isRecord(value)) return value;
  const name = (key: string) => (places === true && /^\d+$/.test(key) ? (mark(Number(key)) ?? key) : key);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [name(key), markDeclared(item, part(key), mark)]),
  );
}

/** Stands for a pair of values that differ in more than their uids. */
export const UNLIKE = Symbol("unlike");

/**
 * The same with no declaration, from the value in the same place of a run whose uids `twins` has replaced. The two
 * runs share no uid, so a number that changed to its twin is a uid and one that stayed is not.
 */
export function markByTwin(
  value: unknown,
  twin: unknown,
  twins: ReadonlyMap<number, number>,
  mark: Mark,
): unknown {
  let alike = true;
  const items = (ours: unknown[], theirs: unknown[]) => {
    alike &&= ours.length === theirs.length;
    return ours.map((item, i) => walk(item, theirs[i]));
  };
  const walk = (ours: unknown, theirs: unknown): unknown => {
    if (Object.is(ours, theirs)) return ours;
    if (typeof ours === "number" && twins.has(ours) && twins.get(ours) === theirs) return mark(ours);
    if (Array.isArray(ours) && Array.isArray(theirs)) return items(ours, theirs);
    if (ours instanceof Set && theirs instanceof Set) return new Set(items([...ours], [...theirs]));
    if (ours instanceof Map && theirs instanceof Map)
      return new Map(items([...ours], [...theirs]) as [unknown, unknown][]);
    alike &&= isRecord(ours) && isRecord(theirs) && Object.keys(ours).length === Object.keys(theirs).length;
    if (!alike || !isRecord(ours) || !isRecord(theirs)) return ours;
    const fields = Object.entries(ours).map(([key, item]) => {
      if (Object.hasOwn(theirs, key)) return [key, walk(item, theirs[key])];
      const twinKey = String(twins.get(Number(key)));
      alike &&= twins.has(Number(key)) && Object.hasOwn(theirs, twinKey);
      return [mark(Number(key)), walk(item, theirs[twinKey])];
    });
    return Object.fromEntries(fields);
  };
  const marked = walk(value, twin);
  return alike ? marked : UNLIKE;
}
