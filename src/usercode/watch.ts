// Watches the variables that users' functions share. Repeating calls would miss a counter that matters only from its
// thousandth step, which a memo never takes.

import { UserError } from "../model/base/errors.ts";
import { type Closures, type Reach, shownName } from "./closures.ts";
import { isMap, privateFactsOf } from "./code.ts";
import { factsOf } from "./facts.ts";
import { isObject, isWritten, partsOf, sourceOf } from "./parts.ts";
import { droppedValue } from "./rebinding.ts";
import { CHANCE, CLOCK } from "./traps.ts";

/** Gives a `UserError` once a variable that the watched functions use has changed. */
export type Watch = () => UserError | undefined;

/** The globals as they were before any check. A test file loads without the traps, so it can keep hold of these. */
const UNTRAPPED = new Map<unknown, string>([
  [Math.random, `Math.random(), which ${CHANCE}`],
  [Date.now, `Date.now(), which ${CLOCK}`],
]);

const errorIn = (userFunction: unknown, message: string) =>
  new UserError(message, { userFunction, stack: "" });

/** `handlers` is what they see as `this`, so its fields are watched too. */
export function watchHandlers(handlers: object, closures: Closures): Watch {
  const reach = closures.reachedFrom([handlers]);
  const fields = { name: "", user: reach.own[0], value: handlers, read: () => handlers };
  const fromTheStart = unwatchableIn(reach, closures) ?? deadAssignmentAmong(reach.own);
  const watch = watching([...reach.captures, fields], closures, undefined, (name) => {
    const what = name === "" ? 'a field of "this"' : `the module variable "${name}"`;
    return `impure: ${what} changes as the handlers run, so nodes share hidden state. Keep it in the node's state`;
  });
  return () => fromTheStart ?? watch();
}

/** Predicates see the whole network, and so may keep what they work out about it in a map. */
export function watchPredicates(predicates: readonly object[], closures: Closures): Watch {
  const reach = closures.reachedFrom(predicates);
  const fromTheStart = unwatchableIn(reach, closures);
  // A function can keep a count in a field of its own.
  const selves = predicates.map((user) => ({ name: Object(user).name, user, value: user, read: () => user }));
  const watch = watching(
    [...reach.captures, ...selves],
    closures,
    isMap,
    (name) =>
      `impure: the variable "${name}" changes as the properties are judged. Their answers are reused, so they cannot ` +
      "count or remember. Keep history in the automaton's state and a cache in a Map, and sort a copy (toSorted)",
  );
  return () => fromTheStart ?? watch();
}

function watching(
  captures: Reach["captures"],
  { inspector }: Closures,
  isOpaque: ((part: object) => boolean) | undefined,
  complaint: (name: string) => string,
): Watch {
  const look = () => {
    const known = new Map<unknown, unknown[]>();
    return captures.map(({ read }) => {
      const value = read();
      return (
        known.get(value) ?? (known.set(value, partsOf(value, inspector, isOpaque)).get(value) as unknown[])
      );
    });
  };
  const before = look();
  return () => {
    const changed = look().findIndex(
      (parts, i) =>
        parts.length !== before[i].length || parts.some((part, at) => !Object.is(part, before[i][at])),
    );
    return changed < 0
      ? undefined
      : errorIn(captures[changed].user, complaint(shownName(captures[changed].name)));
  };
}

function deadAssignmentAmong(helpers: readonly object[]): UserError | undefined {
  const nameIn = (helper: object) => factsOf(sourceOf(helper))?.deadAssignment?.name;
  const helper = helpers.find(nameIn);
  return helper && errorIn(helper, droppedValue(nameIn(helper) as string));
}

/** What no look would notice: a way round the traps, or a write to something that cannot be seen. */
function unwatchableIn({ captures, own }: Reach, closures: Closures): UserError | undefined {
  for (const { name, user, value } of [
    ...captures,
    ...own.map((user) => ({ name: "", user, value: user })),
  ]) {
    const what = name === "" ? "this function" : `"${shownName(name)}"`;
    if (UNTRAPPED.has(value)) return errorIn(user, `impure: ${what} is ${UNTRAPPED.get(value)}`);
    if (isWritten(value) && own.includes(value) && factsOf(sourceOf(value))?.writesOuterThis)
      return errorIn(user, `impure: ${what} changes the object that it came from`);
    if (value === user && factsOf(sourceOf(user))?.outer.has("eval"))
      return errorIn(user, "it uses eval, so there is no telling whether it is pure");
    const objects = closures
      .partsOf(value)
      .filter((part) => isObject(part) && !closures.inspector.isProxy(part));
    if (objects.some((part) => privateFactsOf(part as object).some((facts) => facts.writesPrivateField)))
      return errorIn(user, `impure: ${what} has a private field that its methods change`);
  }
  return undefined;
}
