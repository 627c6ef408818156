// Which parts of its variables a function uses.
import type { AnyNode } from "acorn";
import { factsOf } from "../../usercode/facts.ts";
import { isObject, isWritten, sourceOf } from "../../usercode/parts.ts";
import { keyOf, type Syntax } from "../../usercode/syntax.ts";

/** The members that lead from a variable to a part that is used whole: `["a", "b"]` for `x.a.b`. */
export type Path = readonly string[];

/** Like `WHOLE` and `COMPUTED`, this is no object's member, so it stands for all of the object. */
const WRITTEN = "=";

export function pathsOf(variable: string, syntax: Syntax | undefined): Path[] {
  if (syntax === undefined) return [[]];
  const from = (node: AnyNode): Path[] => {
    const member = syntax.memberOn(node);
    const key = keyOf(member);
    if (syntax.isWritten(node)) return [[WRITTEN]];
    if (member === undefined || key === undefined) return syntax.usesAt(node).map((use) => [use]);
    return from(member).map((rest) => [key, ...rest]);
  };
  const uses = syntax.scopes.globalScope?.through.filter(({ identifier }) => identifier.name === variable);
  return uses?.flatMap(({ identifier }) => from(identifier as AnyNode)) ?? [];
}

/** The members that the paths go through, each with the rest of those paths. Nothing if the value is used whole. */
export function membersOn(value: unknown, paths: readonly Path[]): [string, unknown, Path[]][] | undefined {
  if (!isObject(value)) return undefined;
  const all = [...paths];
  const keys = new Set(all.map(([key]) => key));
  for (const key of keys) {
    if (key === undefined || !Object.hasOwn(value, key)) return undefined;
    // A method may read the members beside it.
    const member = Reflect.get(value, key);
    for (const use of (isWritten(member) && factsOf(sourceOf(member))?.ofThis) || []) {
      keys.add(use);
      all.push([use]);
    }
  }
  return [...keys].map((key) => [key, Reflect.get(value, key), after(key, all)]);
}

/** The primitives at the ends of the paths, each under a name such as `x.a.b`. */
export function constantsIn(value: unknown, paths: readonly Path[], name: string): [string, unknown][] {
  if (paths.some(([key]) => key === WRITTEN)) return [];
  if (value == null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value))
    return [[name, value]];
  if (!isObject(value)) return [];
  // What is inherited, such as the size of a Map, is no constant.
  const isField = (key: string) => /^[a-z_]\w*$/i.test(key) && (Object.hasOwn(value, key) || !(key in value));
  const keys = new Set(paths.map(([key = ""]) => key).filter(isField));
  return [...keys].flatMap((key) =>
    constantsIn(Reflect.get(value, key), after(key, paths), `${name}.${key}`),
  );
}

const after = (key: string, paths: readonly Path[]) =>
  paths.filter(([first]) => first === key).map((path) => path.slice(1));
