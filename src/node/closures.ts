import { variablesOf } from "./inspector.ts";
import { valueIn } from "./value-in.ts";

const BUILT_IN = new Set(Reflect.ownKeys(globalThis));
const closures = new WeakMap<object, ReadonlyMap<string, unknown>>();

/** The captured variables that a function's text mentions. A module's member is named "module.member". */
export function closureOf(target: object): ReadonlyMap<string, unknown> {
  const variables = variablesOf(target, namesIn(target));
  const closure = new Map([...variables, ...importsIn(target, variables), ...globalsIn(target)]);
  closures.set(target, closure);
  return closure;
}

/** The same as at the last look, which saves asking the inspector. */
export function lastClosureOf(target: object): ReadonlyMap<string, unknown> {
  return closures.get(target) ?? closureOf(target);
}

/** A test runner turns each use of an import into `module.member`. */
function importsIn(target: object, variables: [string, unknown][]): [string, unknown][] {
  const modules = new Map(variables.filter(([, value]) => isModule(value)));
  if (modules.size === 0) return [];
  const uses = Function.prototype.toString.call(target).matchAll(/([\w$]+)\.([\w$]+)/g);
  return [...uses]
    .filter(([, name]) => modules.has(name))
    .map(([path, name, member]) => [path, valueIn(modules.get(name) as object, member)]);
}

export function isModule(value: unknown): boolean {
  return typeof value === "object" && value !== null && valueIn(value, Symbol.toStringTag) === "Module";
}

/** Every identifier that does not follow a single dot. */
function namesIn(target: object): Set<string> {
  return new Set(
    Function.prototype.toString.call(target).match(/(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Continue}$]+/gu),
  );
}

/** Users' own globals, which strict code can make only through `globalThis`, and the built-ins that can hold more. */
function globalsIn(target: object): [string, unknown][] {
  const text = Function.prototype.toString.call(target);
  const named = [...text.matchAll(/\bglobal(?:This)?\.([\w$]+)/g)]
    .filter(([, name]) => !BUILT_IN.has(name))
    .map(([path, name]): [string, unknown] => [
      path,
      Object.getOwnPropertyDescriptor(globalThis, name)?.value,
    ]);
  if (/\bglobal(This)?\b(?!\.)/.test(text)) named.push(["globalThis", globalThis]);
  if (/\bMath\b/.test(text)) named.push(["Math", Math]);
  return named;
}
