import { types } from "node:util";
import * as immer from "immer";
import * as patterns from "ts-pattern";
import * as api from "../model/api.ts";
import { closureOf, lastClosureOf } from "./closures.ts";
import { scriptOf } from "./inspector.ts";
import { isModule, isNative, isWritten, partsOf } from "./parts.ts";

/** An entry of an object or array makes three parts. */
const MAX_PARTS = 100_000;
/** A predicate may well consult a large table, and what it remembers starts out small. */
const FEWER_PARTS = 3000;

/** A variable that a function has captured, as it was when we looked. */
export interface Capture {
  readonly name: string;
  readonly user: object;
  readonly value: unknown;
  readonly parts: readonly unknown[];
  /** For an import under a test runner, the module that has it as a member. */
  readonly module?: object;
}

export type Flatten = (value: unknown) => unknown[];

export function flatten(value: unknown): unknown[] {
  return partsOf(value, MAX_PARTS);
}

export function flattenBriefly(value: unknown, isOpaque?: (part: unknown) => boolean): unknown[] {
  return partsOf(value, FEWER_PARTS, isOpaque);
}

/** Whether the parts from `flatten` leave something out: the rest of a long list, or what is inside a module. */
export function isCutShort(parts: readonly unknown[]): boolean {
  return parts.length >= MAX_PARTS || parts.some((part) => part === globalThis || isModule(part));
}

/** Without the name that a test runner gives to an imported module. */
export function shownName(name: string): string {
  return name.replace(/^__\w+__\./, "");
}

/** The functions among handlers, and the methods of an object among them. */
export function functionsIn(handlers: readonly unknown[]): object[] {
  const members = handlers.flatMap((each) =>
    typeof each === "object" || isBound(each) ? flatten(each) : [],
  );
  return [...new Set([...handlers, ...members])].filter(isWritten);
}

/** Nothing shows the `this` of an arrow function, so what it holds is not among the function's variables. */
export function hasHiddenThis(source: string): boolean {
  return /^(\(|[\w$]+\s*=>)/.test(source) && /\bthis\b(?! \w)/.test(source);
}

function isBound(value: unknown): boolean {
  return typeof value === "function" && isNative(value);
}

let supplied: ReadonlySet<unknown> | undefined;

/**
 * The packages that we supply keep no cache of their arguments, and show no order of keys. That is not so of the
 * functions that they make, which hold a recipe or pattern of the user's.
 */
export function isSupplied(target: object): boolean {
  supplied ??= new Set([...Object.values(api), ...flatten({ ...immer, ...patterns })]);
  return supplied.has(target);
}

/**
 * Follows the variables that `roots` mention, through every helper in the user's own files. The functions of
 * libraries are listed, and entered only for the user's functions that they wrap, as a curried `produce` does.
 */
export function reachedFrom(roots: readonly object[], parts: Flatten, read = closureOf) {
  const functions = new Set(roots);
  const own = new Set(roots);
  // The roots come first, so their scripts are all known before a helper has its turn.
  const scripts = new Set<string | undefined>();
  const captures: Capture[] = [];
  for (const user of functions) {
    if (!own.has(user) && !scripts.has(scriptOf(user))) {
      if (isSupplied(user)) continue;
      for (const held of lastClosureOf(user).values())
        if (isWritten(held) && scripts.has(scriptOf(held))) functions.add(held);
      continue;
    }
    const variables = read(user);
    own.add(user);
    scripts.add(scriptOf(user));
    for (const [name, value] of variables) {
      // The members that it uses are variables of their own.
      if (isModule(value) && !name.includes(".")) continue;
      const module = name.includes(".")
        ? (variables.get(name.split(".")[0]) as object | undefined)
        : undefined;
      const capture = {
        name,
        user,
        value,
        parts: parts(value),
        module: isModule(module) ? module : undefined,
      };
      captures.push(capture);
      const isOwnImport = isInlinedModule(module);
      for (const part of capture.parts.filter(isWritten)) {
        functions.add(part);
        if (isOwnImport && part === value) own.add(part);
      }
    }
  }
  return { captures, own: [...own], foreign: [...functions].filter((each) => !own.has(each)) };
}

/** A test runner makes such an object for each of the user's files, and leaves libraries to Node. */
function isInlinedModule(value: unknown): boolean {
  return isModule(value) && !types.isModuleNamespaceObject(value) && !types.isProxy(value);
}
