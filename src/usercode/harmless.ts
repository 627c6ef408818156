// What code may use and still allow a shortcut. Whatever is not listed here turns the shortcuts off.
import type { Facts } from "./facts.ts";
import { WHOLE, wordSet } from "./syntax.ts";

/** A quoted name is a package that a file imports. */
const SIMPLE = `undefined NaN Infinity Math Number String Boolean BigInt Array Set Map WeakMap WeakSet RegExp Date Error
  TypeError RangeError parseInt parseFloat isNaN isFinite structuredClone Object.is Object.hasOwn Object.assign
  Object.fromEntries Object.groupBy JSON.parse "ringleader" "ts-pattern"`;

/** These cannot show in which order an object's keys were added. */
const BLIND_TO_ORDER = wordSet(`${SIMPLE} console Symbol Object.freeze "immer"`);
/** These make no getter or hidden field. */
const ORDINARY = wordSet(`${SIMPLE} Object.keys Object.values Object.entries JSON.stringify`);

/** Any object leads to `Object` or `Function` through these. */
const ESCAPES = ["constructor", "prototype", "__proto__", "__defineGetter__", "__defineSetter__"];
/** The newer built-in methods that go by identity, whose calls are not instrumented. */
const COMPARE_MEMBERS =
  "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom groupBy".split(
    " ",
  );

export interface Allowed {
  /** Whether states that differ only in the order of keys may be merged. */
  readonly mayIgnoreOrder: boolean;
  /** Whether its objects have only ordinary fields, so that the sandbox may write them with `JSON.stringify`. */
  readonly isOrdinary: boolean;
  /** Whether it may pass its state to immer, whose `current` and `original` need a draft. */
  readonly usesImmer: boolean;
  /** Whether it uses a Set in this field, wherever it names the field, only in ways that cannot show its order. */
  readonly onlyTestsMembers: (field: string) => boolean;
}

/** `globals` are those that the code uses, each with the members that it takes from it. */
export function allowedBy(
  facts: readonly Facts[],
  globals: readonly (readonly [string, Iterable<string>])[],
): Allowed {
  const isAmong = (list: typeof BLIND_TO_ORDER) =>
    globals.every(([name, uses]) => list.has(name) || [...uses].every((use) => list.has(`${name}.${use}`)));
  const mentions = (word: string) => facts.some(({ words }) => words.has(word));
  const staysInside = !ESCAPES.some(mentions);
  return {
    // ts-pattern's P.record selects an object's values in their order.
    mayIgnoreOrder:
      staysInside &&
      isAmong(BLIND_TO_ORDER) &&
      !mentions("record") &&
      !facts.some(({ hasForIn }) => hasForIn),
    isOrdinary: staysInside && isAmong(ORDINARY) && !facts.some(({ hasGetter }) => hasGetter),
    onlyTestsMembers: (field) => !facts.some(({ exposed }) => exposed.has(field)),
    usesImmer: mentions("immer") || globals.some(([name]) => name === '"immer"' || name === "?"),
  };
}

export function comparesUnseen({ comparesUnseen, words }: Facts): boolean {
  return comparesUnseen || COMPARE_MEMBERS.some((member) => words.has(member));
}

/** The global that a built-in function stands for, after `const { keys } = Object` or the like. */
export function globalOf(builtIn: object): [name: string, uses: string[]] {
  const { name } = builtIn as { name: string };
  const owner = ["Math", "Number", "Array", "String", "Object", "JSON"].find(
    (each) => Reflect.get(globalThis, each)[name] === builtIn,
  );
  return owner ? [owner, [name]] : [Reflect.get(globalThis, name) === builtIn ? name : "?", [WHOLE]];
}
