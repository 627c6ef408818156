// Writes values back as code. Only what they reach is written, so whatever else their file held stays behind.

import * as immer from "immer";
import * as pattern from "ts-pattern";
import * as api from "../../model/api.ts";
import type { Assignment } from "../../model/assignment.ts";
import { UserError } from "../../model/base/errors.ts";
import { showKind } from "../../model/value/show.ts";
import { esbuild } from "../../platform/esbuild.ts";
import { inspector } from "../../platform/inspector.ts";
import { type Compiled, defaultExportOf } from "../../platform/load-module.ts";
import { withProvided } from "../../platform/provided.ts";
import { Closures } from "../../usercode/closures.ts";
import { factsOf } from "../../usercode/facts.ts";
import { unmarked } from "../../usercode/marks.ts";
import { isObject, isWritten, sourceOf } from "../../usercode/parts.ts";
import { Syntax } from "../../usercode/syntax.ts";
import type { Whole } from "./mixed-code.ts";
import { constantsIn, membersOn, type Path, pathsOf } from "./paths.ts";

/** How one of our own functions made a value. `field` marks a part of its result. */
interface Origin {
  readonly maker: string;
  readonly args: readonly unknown[];
  readonly field?: string;
}

export interface RecordedAssignment {
  readonly assignment: Assignment;
  readonly origins: ReadonlyMap<unknown, Origin>;
  /** The functions of "ringleader" as the file saw them, with their names. */
  readonly makers: ReadonlyMap<unknown, string>;
}

/** The parts that hold our own closures, and that survive a spread such as `{ ...scope, minNodes: 2 }`. */
const OPAQUE_FIELDS = ["given", "checks", "witness"];

/** Runs an assignment's file again, and notes which call made each property and scope. */
export async function recordAssignment(code: Compiled): Promise<RecordedAssignment> {
  const origins = new Map<unknown, Origin>();
  const recording = Object.entries(api).map(([maker, make]) => {
    const record = (...args: unknown[]) => {
      const made = Reflect.apply(make, undefined, args);
      origins.set(made, { maker, args });
      for (const field of OPAQUE_FIELDS)
        if (made[field] && !origins.has(made[field])) origins.set(made[field], { maker, args, field });
      return made;
    };
    return [maker, record] as const;
  });
  const assignment = await withProvided("ringleader", Object.fromEntries(recording), () =>
    defaultExportOf(code),
  );
  const makers = new Map(recording.map(([name, record]) => [record, name]));
  return { assignment: assignment as Assignment, origins, makers };
}

const HEADER = `import * as $ringleader from "ringleader";
import * as $immer from "immer";
import * as $pattern from "ts-pattern";`;

interface Captured {
  /** Its name in the module, and the instructor's. */
  readonly name: string;
  readonly variable: string;
  readonly value: unknown;
  readonly paths: readonly Path[];
  readonly user: string;
}

export class ModuleWriter {
  /** The variables and members that have been written, as their author calls them. */
  readonly given = new Set<string>();
  readonly wholes: Whole[] = [];
  readonly names = new Map<unknown, string>();
  /** Functions come first, since they refer to the rest only when they are called. */
  private readonly functions: string[] = [];
  private readonly data: string[] = [];
  private readonly captured: Captured[] = [];
  private readonly open = new Set<unknown>();
  private readonly closures = new Closures(inspector);
  private count = 0;

  constructor(
    private readonly recorded: RecordedAssignment,
    /** Values that must not be written, each with what to call it. */
    private readonly secrets: ReadonlyMap<unknown, string>,
    /** Values that secret code uses, each with what to call that code. */
    private readonly shared: ReadonlyMap<unknown, string>,
  ) {
    for (const [value, name] of recorded.makers) this.names.set(value, `$ringleader.${name}`);
    for (const [alias, library] of Object.entries({ $immer: immer, $pattern: pattern }))
      for (const [name, value] of Object.entries(library)) this.names.set(value, `${alias}.${name}`);
  }

  /** An expression for the value. `user` says whose it is, for an error. */
  write(value: unknown, user: string): string {
    if (!isObject(value)) return this.names.get(value) ?? literal(value, user);
    this.refuseSecret(value, user);
    const known = this.names.get(value);
    if (known) return known;
    if (typeof value === "function") return this.writeFunction(value, user);
    if (this.open.has(value)) throw cannotWrite(user, "an object that contains itself");
    this.open.add(value);
    const text = this.objectText(value, user);
    const name = this.fresh("value");
    this.names.set(value, name);
    this.data.push(`const ${name} = ${text};`);
    return name;
  }

  /** The module that exports this expression. */
  finish(exported: string): string {
    // The list grows as it is gone through.
    for (const { name, variable, value, paths, user } of this.captured) {
      const text = this.writeParts(value, paths, variable, user);
      this.data.push(`var ${name} = ${text};`);
    }
    const code = [HEADER, ...this.functions, ...this.data, `export default ${exported};`].join("\n");
    return esbuild().transformSync(code, { charset: "utf8" }).code;
  }

  private refuseSecret(value: unknown, user: string): void {
    const secret = this.secrets.get(value);
    if (secret)
      throw new UserError(`${user} uses ${secret}, which a kit must not hold. Hide it, or do without`);
  }

  /** Writes only the members that `paths` name, since the others may be a hidden property's. */
  private writeParts(value: unknown, paths: readonly Path[], name: string, user: string): string {
    this.refuseSecret(value, user);
    if (isWritten(value)) this.wholes.push({ name, value, user });
    const known = this.names.get(value);
    if (known) return known;
    const isOurs = this.recorded.origins.has(value);
    const fields = (isOurs ? undefined : membersOn(value, paths))?.map(
      ([key, member, rest]) =>
        `[${JSON.stringify(key)}]: ${this.writeParts(member, rest, `${name}.${key}`, user)}`,
    );
    if (fields) return `{ ${fields.join(", ")} }`;
    const text = this.write(value, user);
    const parts = isObject(value) && !isWritten(value) ? this.closures.partsOf(value) : [];
    const sharer = [value, ...parts]
      .filter(isObject)
      .map((part) => this.shared.get(part))
      .find(Boolean);
    // Asking whether a list has an item depends on all of the list, so none of it is another property's alone.
    const isList = paths.some(([key]) => key === "includes") || value instanceof Set;
    const isTable = parts.length > 1 && !isList && !isOurs;
    if (isTable) this.wholes.push({ name, value: value as object, user });
    if (sharer && isTable)
      throw new UserError(
        `${user} uses ${name} as a whole, and ${sharer} uses it too. Move what is secret out of ${name}, or name the members that are not`,
      );
    this.given.add(sharer ? `${name} (which ${sharer} uses too)` : name);
    return text;
  }

  private objectText(value: object, user: string): string {
    const list = (values: Iterable<unknown>) =>
      Array.from(values, (each) => this.write(each, user)).join(", ");
    const origin = this.recorded.origins.get(value);
    if (origin)
      return `$ringleader.${origin.maker}(${list(origin.args)})${origin.field ? `.${origin.field}` : ""}`;
    if (Array.isArray(value)) return `[${list(value)}]`;
    if (value instanceof RegExp) return String(value);
    if (value instanceof Map || value instanceof Set)
      return `new ${value.constructor.name}([${list(value)}])`;
    // A predicate may keep one only as a cache, so an empty one does as well.
    if (value instanceof WeakMap || value instanceof WeakSet) return `new ${value.constructor.name}()`;
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value)))
      throw cannotWrite(user, showKind(value));
    const fields = Object.entries(value).map(
      ([key, part]) => `[${JSON.stringify(key)}]: ${this.write(part, user)}`,
    );
    return `{ ${fields.join(", ")} }`;
  }

  private writeFunction(value: object, user: string): string {
    const source = unmarked(sourceOf(value));
    if (/\{ \[native code\] \}$/.test(source)) return builtIn(value, user);
    const name = this.fresh("fn");
    this.names.set(value, name);
    this.wholes.push({ name: (value as { name: string }).name, value, user });
    const captures = this.closures
      .of(value)
      .captures.filter(({ name }) => !/\.|^(Math|globalThis)$/.test(name))
      .map(({ name, value }) => ({ name: this.fresh(name), variable: name, value, user }));
    // With its constants in place, a function that serves a hidden property too loses the branches that only that takes.
    const constants = captures.flatMap(({ variable, value: held }) =>
      factsOf(source)?.assigned.has(variable)
        ? []
        : constantsIn(held, pathsOf(variable, Syntax.ofFunction(source)), variable),
    );
    // The bundler replaces only free variables, which tells them from fields, strings and parameters of the same name.
    const define = [
      ...captures.map(({ variable, name }) => [variable, name]),
      ...constants.map(([path, held]) => [path, literal(held, user)]),
    ];
    const text = rewritten(source, Object.fromEntries(define), user);
    this.functions.push(`const ${name} = ${text}`);
    for (const [path] of constants) this.given.add(path);
    const syntax = new Syntax(`$=${text}`);
    for (const capture of captures) {
      const paths = pathsOf(capture.name, syntax);
      if (paths.length > 0) this.captured.push({ ...capture, paths });
    }
    return name;
  }

  private fresh(stem: string): string {
    return `${stem}$${++this.count}_`;
  }
}

/** A function's source without comments or dead branches. A method is no expression until it is put in an object. */
function rewritten(source: string, define: Record<string, string>, user: string): string {
  const options = { define, minifyWhitespace: true, minifySyntax: true, legalComments: "none" } as const;
  for (const expression of [`(${source})`, `Object.values({ ${source} })[0]`]) {
    try {
      return esbuild()
        .transformSync(`$=${expression}`, { ...options, logLevel: "silent" })
        .code.slice("$=".length);
    } catch {}
  }
  throw cannotWrite(user, "a function whose code cannot stand alone");
}

function literal(value: unknown, user: string): string {
  if (typeof value === "symbol") throw cannotWrite(user, "a symbol");
  if (typeof value === "string") return JSON.stringify(value);
  return typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
}

function builtIn(value: object, user: string): string {
  const { name } = value as { name: string };
  const owner = ["globalThis", "Math", "Number", "Array", "Object", "JSON"].find(
    (each) => Reflect.get(globalThis, each)[name] === value,
  );
  if (owner) return `${owner}.${name}`;
  throw cannotWrite(user, `the built-in or bound function "${name}"`);
}

function cannotWrite(user: string, what: string): UserError {
  return new UserError(
    `${user} uses ${what}, which cannot be copied into a kit. Use plain functions and data, or hide it`,
  );
}
