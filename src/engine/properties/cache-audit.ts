import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import type { Predicate } from "../../model/check.ts";
import { isRecord } from "../../model/value/show.ts";
import type { Code } from "../../usercode/code.ts";
import { breakRule } from "../../usercode/guard.ts";

// A predicate may keep a cache in a map, but no history. With a cache, an answer is the same whether the map is full
// or as it first was, it is the same later on, and asking twice changes no entry.

/** The first `ALL_AUDITED` calls are audited, and then one in `THEN_ONE_IN`. */
const ALL_AUDITED = 300;
const THEN_ONE_IN = 256;
/** How many earlier calls are made again in each audit. */
const ASKED_AGAIN = 4;
/** A map that starts out with more entries is taken for a constant table, and is not reset. */
const MAX_ENTRIES = 1000;

type AnyMap = Map<unknown, unknown>;

export function withCacheAudit(predicate: Predicate, maps: Code["maps"], userFunction: Predicate): Predicate {
  const resettable = resettableAmong(maps);
  const earlier: { call: RecordedCall; answer: unknown }[] = [];
  const written = new Set<string>();

  const isCache = (call: RecordedCall, answer: unknown): boolean => {
    const standIns = resettable.map(([map, { entries }]) => [map, new Map(entries)] as const);
    const agrees = withStandIns(standIns, () => {
      if (!call.newlyGives(answer)) return false;
      const before = standIns.flatMap(([, standIn]) => entriesIn(standIn));
      return (
        call.newlyGives(answer) && before.every(([map, key, summary]) => summaryOf(map.get(key)) === summary)
      );
    });
    for (const [i, [, { name, entries }]] of resettable.entries())
      if (standIns[i][1].size !== entries.length) written.add(name);
    return agrees && earlier.every((each) => each.call.newlyGives(each.answer));
  };

  let calls = 0;
  return (...views) => {
    if (++calls > ALL_AUDITED && calls % THEN_ONE_IN !== 0) return predicate(...views);
    const call = new RecordedCall(predicate, views);
    const answer = call.make();
    if (typeof answer !== "boolean") return answer;
    if (!isCache(call, answer)) {
      const names = written.size > 0 ? written : new Set([...maps.values()].map(({ name }) => name));
      breakRule(keepsHistory([...names], userFunction));
    }
    call.close();
    // The first call is always kept, since a predicate that remembers has changed most since then.
    if (earlier.push({ call, answer }) > ASKED_AGAIN) earlier.splice(1, 1);
    return answer;
  };
}

/** Runs `work` with each cache as it first was. What it stores there is gone afterwards. */
export function withFreshCaches<T>(maps: Code["maps"], work: () => T): T {
  return withStandIns(
    resettableAmong(maps).map(([map, { entries }]) => [map, new Map(entries)]),
    work,
  );
}

function resettableAmong(maps: Code["maps"]) {
  return [...maps].filter(([map, { entries }]) => isPlain(map) && entries.length <= MAX_ENTRIES);
}

function keepsHistory(names: readonly string[], userFunction: Predicate): UserError {
  return new UserError(
    `impure: what is kept in ${listed(names.map((name) => `"${name}"`))} depends on the calls before. Answers are ` +
      "reused, so a predicate cannot count or remember, and a cache's key must decide its value. Keep history in " +
      "the automaton's state",
    { userFunction, stack: "" },
  );
}

/** A call with what it read of its views, so that it can be made again after they have moved on. */
class RecordedCall {
  private readonly fields: Map<PropertyKey, unknown>[];
  private isClosed = false;
  private lacksField = false;

  constructor(
    private readonly predicate: Predicate,
    private readonly views: readonly unknown[],
  ) {
    this.fields = views.map(() => new Map());
  }

  make(): unknown {
    return this.predicate(...this.views.map((view, i) => view && this.replica(view, this.fields[i])));
  }

  /** Whether the call gives this answer when made again. One that now reads a field that was not recorded passes. */
  newlyGives(answer: unknown): boolean {
    this.lacksField = false;
    try {
      return this.make() === answer || this.lacksField;
    } catch {
      return this.lacksField;
    }
  }

  close(): void {
    this.isClosed = true;
  }

  private replica(view: object, fields: Map<PropertyKey, unknown>): object {
    const copies = new Map<PropertyKey, unknown>();
    const get = (_: object, key: PropertyKey) => {
      if (!fields.has(key) && this.isClosed) {
        this.lacksField = true;
        throw new UserError("impure: it reads a view that it kept from an earlier call");
      }
      if (!fields.has(key)) fields.set(key, Reflect.get(view, key));
      if (!copies.has(key)) copies.set(key, copyOfLists(fields.get(key)));
      return copies.get(key);
    };
    return new Proxy(view, { get });
  }
}

/** A predicate may sort or edit the lists in its view. The user's own values in them are frozen. */
function copyOfLists(value: unknown): unknown {
  if (Object.isFrozen(value)) return value;
  if (Array.isArray(value)) return value.map(copyOfLists);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyOfLists(part)]));
}

function isPlain(map: object): boolean {
  return Object.isExtensible(map) && [Map.prototype, WeakMap.prototype].includes(Object.getPrototypeOf(map));
}

/** Sends each map's methods to its stand-in for a while. A WeakMap could not be emptied and filled again. */
function withStandIns<T>(pairs: readonly (readonly [AnyMap, AnyMap])[], work: () => T): T {
  const prototypes = pairs.map(([map]) => Object.getPrototypeOf(map));
  for (const [i, [map, standIn]] of pairs.entries()) {
    const get = (_: object, key: PropertyKey) => {
      const member = Reflect.get(standIn, key);
      return typeof member === "function" ? member.bind(standIn) : member;
    };
    Object.setPrototypeOf(map, new Proxy(Object.create(prototypes[i]), { get }));
  }
  try {
    return work();
  } finally {
    for (const [i, [map]] of pairs.entries()) Object.setPrototypeOf(map, prototypes[i]);
  }
}

/** The entries of a map, and of the maps directly inside it. */
function entriesIn(outer: AnyMap): [AnyMap, unknown, string][] {
  const maps = [outer, ...[...outer.values()].filter((value) => value instanceof Map)];
  return maps.flatMap((map) =>
    [...map].map(([key, value]): [AnyMap, unknown, string] => [map, key, summaryOf(value)]),
  );
}

/** A text that changes if an entry is used to count or to collect. */
function summaryOf(value: unknown): string {
  const parts = Array.isArray(value) || isRecord(value) ? Object.values(value) : [value];
  return parts
    .map((part) => (Array.isArray(part) ? part.length : Object(part) === part ? "" : String(part)))
    .join();
}
