// What is known of some of a user's functions, from their source and from the values that they have captured.
import { times } from "../model/base/arrays.ts";
import { isRecord } from "../model/value/show.ts";
import { type Closures, IMMER, shownName } from "./closures.ts";
import { type Facts, factsOf } from "./facts.ts";
import { type Allowed, allowedBy, comparesUnseen, globalOf } from "./harmless.ts";
import { hooks } from "./hooks.ts";
import { isInstrumented } from "./marks.ts";
import { classesOf, isBound, isObject, isWritten, sourceOf } from "./parts.ts";
import { WHOLE } from "./syntax.ts";

/** The numbers in a variable with more parts are a table, not constants. */
const MAX_PARTS_OF_CONSTANTS = 300;
/** The most digits that a uid on the command line may have. */
const TOO_LARGE = 1e15;

type AnyMap = Map<unknown, unknown>;

export interface Code extends Allowed {
  /** Whether it may reach a function that was not read, such as a package's. */
  readonly isPartial: boolean;
  /** Whether it may compare objects by identity. If it is instrumented, it tells `hooks` whenever it does. */
  readonly compares: "never" | "telling" | "silently";
  /** Whether some line of it changes a captured variable, other than by filling a map. */
  readonly writesOutside: boolean;
  /** The members and globals that it names, and its strings. */
  readonly words: ReadonlySet<string>;
  /** The keys of the objects that it writes out, and then of those in its variables. */
  readonly records: readonly (readonly string[])[];
  /** Its whole numbers, largest first: those that it spells out, and then those in its tables and variables. */
  readonly numbers: readonly [written: number[], others: number[]];
  /** The objects in its variables and its fields. */
  readonly constants: ReadonlySet<object>;
  /** Those that its variables hold. */
  readonly captured: ReadonlySet<object>;
  /** Each Map or WeakMap among them, with the name of its variable and the entries that it first had. */
  readonly maps: ReadonlyMap<AnyMap, { name: string; entries: [unknown, unknown][] }>;
}

const firstEntries = new WeakMap<object, [unknown, unknown][]>();

/** An object among `roots` stands for its methods and its constants. */
export function codeOf(roots: readonly unknown[], closures: Closures): Code {
  const { own, foreign, captures } = closures.reachedFrom(roots);
  const variables = [...captures, ...roots.map((value) => ({ name: "this", value }))].map(
    ({ name, value }) => ({
      name: shownName(name),
      parts: closures.partsOf(value),
    }),
  );
  const parts = variables.flatMap(({ parts }) => parts);
  const objects = [...new Set(parts.filter(isObject))];
  const sources = own.map(sourceOf);
  const facts = sources.flatMap((source) => factsOf(source) ?? []);
  const isPartial =
    facts.length < sources.length ||
    objects.includes(globalThis) ||
    facts.some(({ hasOuterThis, outer }) => hasOuterThis || outer.has("arguments")) ||
    foreign.some((each) => !closures.isSupplied(each)) ||
    objects.some((each) => !closures.inspector.isProxy(each) && privateFactsOf(each).length > 0);
  const builtIns = objects.filter((each) => typeof each === "function" && !isWritten(each) && !isBound(each));
  const globals = [
    ...own.flatMap((user) => closures.of(user).globals),
    ...builtIns.map(globalOf),
    ...(foreign.some((each) => closures.isInside(IMMER, each)) ? [['"immer"', [WHOLE]] as const] : []),
    ...(isPartial ? [["?", [WHOLE]] as const] : []),
  ];
  const isSilent = (source: string) => factsOf(source)?.compares && !isInstrumented(source);
  const isAliased = captures.some(({ value }) => value === Object.is || value === Set || value === Map);
  const small = variables.flatMap(({ parts }) => (parts.length > MAX_PARTS_OF_CONSTANTS ? [] : parts));
  const maps = variables.flatMap(({ name, parts }) =>
    parts.filter(isMap).map((map) => [map, { name, entries: firstEntriesOf(map, closures) }] as const),
  );
  const isPlain = (part: unknown): part is object =>
    isObject(part) && !closures.inspector.isProxy(part) && isRecord(part);
  const code = codeFrom(facts, globals, small);
  return {
    ...code,
    isPartial,
    compares: isPartial || isAliased || sources.some(isSilent) ? "silently" : code.compares,
    writesOutside: captures.some(({ name, user, value }) => {
      const [own, [variable]] = [factsOf(sourceOf(user)), name.split(".")];
      return own?.assigned.has(variable) || (own?.edited.has(variable) && !isMap(value));
    }),
    words: new Set([...code.words, ...parts.filter((part) => typeof part === "string")]),
    records: [...code.records, ...small.filter(isPlain).map((record) => Object.keys(record))],
    captured: new Set(captures.flatMap(({ value }) => closures.partsOf(value).filter(isObject))),
    constants: new Set(objects),
    maps: new Map(maps),
  };
}

/** All that instrumented source shows by itself. */
export function codeFrom(
  facts: readonly Facts[],
  globals: Parameters<typeof allowedBy>[1],
  constants: readonly unknown[] = [],
): Code {
  const whole = (numbers: readonly unknown[]) =>
    [...new Set(numbers.filter(Number.isInteger).map((each) => Math.abs(each as number)))]
      .filter((number) => number < TOO_LARGE)
      .sort((a, b) => b - a);
  return {
    ...allowedBy(facts, globals),
    isPartial: false,
    writesOutside: false,
    compares: facts.some(comparesUnseen)
      ? "silently"
      : facts.some(({ compares }) => compares)
        ? "telling"
        : "never",
    words: new Set([...facts.flatMap(({ words }) => [...words]), ...globals.map(([name]) => name)]),
    records: facts.flatMap(({ records }) => records),
    numbers: [
      whole(facts.flatMap(({ numbers }) => numbers)),
      whole([...facts.flatMap(({ numbersInTables }) => numbersInTables), ...constants]),
    ],
    constants: new Set(),
    captured: new Set(),
    maps: new Map(),
  };
}

/** Of an instance's classes that have private fields which cannot be seen, since we did not compile them. */
export function privateFactsOf(instance: object): Facts[] {
  if (typeof instance === "function" || Object.hasOwn(instance, "constructor")) return [];
  return classesOf(instance)
    .flatMap((maker) => (hooks.classes.has(maker) ? [] : (factsOf(sourceOf(maker)) ?? [])))
    .filter(({ words }) => [...words].some((word) => word[0] === "#"));
}

function firstEntriesOf(map: AnyMap, { inspector }: Closures): [unknown, unknown][] {
  if (!firstEntries.has(map)) {
    const values = map instanceof Map ? [...map].flat() : inspector.hiddenValuesOf(map);
    firstEntries.set(
      map,
      times(values.length / 2, (i) => [values[2 * i], values[2 * i + 1]]),
    );
  }
  return firstEntries.get(map) as [unknown, unknown][];
}

export function isMap(value: unknown): value is AnyMap {
  return (value instanceof Map || value instanceof WeakMap) && !Object.hasOwn(value, "constructor");
}
