// Follows the variables that users' functions have captured, through every helper in their own files.

import * as immer from "immer";
import * as patterns from "ts-pattern";
import * as api from "../model/api.ts";
import { factsOf } from "./facts.ts";
import { isInstrumented } from "./marks.ts";
import { type Inspector, isModule, isObject, isWritten, partsOf, sourceOf, valueIn } from "./parts.ts";
import { COMPUTED, WHOLE, wordSet } from "./syntax.ts";

const ENUMERABLE_IN_NODE =
  wordSet(`setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate global
  queueMicrotask structuredClone atob btoa fetch crypto performance navigator`);
/** A set-up file may have run before us. What it assigned is enumerable, unlike the language's own globals. */
const BUILT_IN = new Set(
  Object.getOwnPropertyNames(globalThis).filter(
    (name) => ENUMERABLE_IN_NODE.has(name) || !Object.prototype.propertyIsEnumerable.call(globalThis, name),
  ),
);
/** Users add methods to these, as in `Array.prototype.last = …`. */
const EXTENSIBLE = Object.entries({ Object, Array, Map, Set, String, Number }).flatMap(
  ([name, maker]): [string, object][] => [
    [name, maker],
    [`${name}.prototype`, maker.prototype],
  ],
);

const OURS = new Set<unknown>(Object.values(api));
const PATTERNS: object = { ...patterns };
export const IMMER: object = { ...immer };

/** A variable that a function uses. A module's member, or a global's, is named "owner.member". */
export interface Capture {
  readonly name: string;
  readonly user: object;
  readonly value: unknown;
  /** Its value now. */
  read(): unknown;
}

interface Closure {
  readonly captures: readonly Capture[];
  /** With the members that the function takes from each. */
  readonly globals: readonly (readonly [name: string, uses: ReadonlySet<string>])[];
}

export interface Reach {
  /** The user's functions, and those of packages. */
  readonly own: readonly object[];
  readonly foreign: readonly object[];
  readonly captures: readonly Capture[];
}

/** It remembers what it has read, so it serves one check. Between two, a program may give its variables other helpers. */
export class Closures {
  private readonly closures = new Map<object, Closure>();
  private readonly parts = new Map<unknown, unknown[]>();

  constructor(readonly inspector: Inspector) {}

  /** As they were at the first look. Many predicates share their helpers and tables. */
  partsOf(value: unknown): unknown[] {
    if (!isObject(value)) return [value];
    if (!this.parts.has(value)) this.parts.set(value, partsOf(value, this.inspector));
    return this.parts.get(value) as unknown[];
  }

  /** Whether it is exported by a package that we supply. That is not so of what they make, such as a curried recipe. */
  isSupplied(target: object): boolean {
    return (
      !isInstrumented(sourceOf(target)) &&
      (OURS.has(target) || this.isInside(PATTERNS, target) || this.isInside(IMMER, target))
    );
  }

  isInside(exports: object, target: object): boolean {
    return this.partsOf(exports).includes(target);
  }

  /** An object among `roots` stands for its methods. A package's function is entered only for the user's that it holds. */
  reachedFrom(roots: readonly unknown[]): Reach {
    const { inspector } = this;
    const first = roots.flatMap((root) => this.partsOf(root)).filter(isWritten);
    const isCompiled = first.some((each) => isInstrumented(sourceOf(each)));
    const isOwn = (each: object) =>
      isInstrumented(sourceOf(each)) ||
      (!isCompiled && !this.isSupplied(each) && inspector.isUsers(each, first));
    const functions = new Set(first);
    const reach = { own: [] as object[], foreign: [] as object[], captures: [] as Capture[] };
    for (const user of functions) {
      const isUsers = isOwn(user);
      reach[isUsers ? "own" : "foreign"].push(user);
      for (const capture of !isUsers && this.isSupplied(user) ? [] : this.of(user).captures) {
        const { value } = capture;
        if (isUsers) reach.captures.push(capture);
        else if (!isWritten(value) || !isOwn(value)) continue;
        for (const part of this.partsOf(value)) if (isWritten(part)) functions.add(part);
      }
    }
    return reach;
  }

  of(user: object): Closure {
    if (!this.closures.has(user)) this.closures.set(user, this.read(user));
    return this.closures.get(user) as Closure;
  }

  private read(user: object): Closure {
    const { outer = new Map<string, Set<string>>(), words = [], assigned } = factsOf(sourceOf(user)) ?? {};
    const variables = new Map(this.inspector.variablesOf(user, [...outer.keys()]));
    const capture = (name: string, read: () => unknown, value = read()): Capture => ({
      name,
      user,
      value,
      read,
    });
    const ofNames = [...outer].flatMap(([name, uses]) => {
      const [value, isWhole] = [variables.get(name), uses.has(WHOLE) || uses.has(COMPUTED)];
      // A test runner turns each use of an import into `module.member`.
      if (isModule(value) && !isWhole)
        return [...uses].map((use) => capture(`${name}.${use}`, () => valueIn(value, use)));
      // Asking the inspector is slow, and only a function that assigns to a variable can change it.
      const now = () => (assigned?.has(name) ? this.inspector.variablesOf(user, [name])[0]?.[1] : value);
      if (variables.has(name)) return [capture(name, now, value)];
      if (!BUILT_IN.has(name)) return [capture(name, () => ownValue(globalThis, name))];
      if (name === "Math") return [capture(name, () => Math)];
      if (name !== "globalThis" && name !== "global") return [];
      if (isWhole) return [capture("globalThis", () => globalThis)];
      return [...uses].flatMap((use) =>
        BUILT_IN.has(use) ? [] : [capture(`${name}.${use}`, () => ownValue(globalThis, use))],
      );
    });
    const extensions = EXTENSIBLE.flatMap(([path, owner]) =>
      [...words]
        .filter((word) => Object.hasOwn(owner, word) && isWritten(ownValue(owner, word)))
        .map((word) => capture(`${path}.${word}`, () => ownValue(owner, word))),
    );
    return {
      captures: [...ofNames, ...extensions],
      globals: [...outer].filter(([name]) => !variables.has(name)),
    };
  }
}

/** Without the name that a test runner gives to an imported module. */
export function shownName(name: string): string {
  return name.replace(/^__\w+__\./, "");
}

/** A getter is given and not called, since it may do anything. */
function ownValue(owner: object, name: string): unknown {
  const { value, get } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  return get ?? value;
}
