// The files that come with a starter. They go out whole, so one that may hold a secret must hold only what the starter uses.
import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { AnyNode, Program } from "acorn";
import type { TransformFailure } from "esbuild";
import type { Variable } from "eslint-scope";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import type { Compiled } from "../../platform/load-module.ts";
import { PROVIDED } from "../../platform/provided.ts";
import { readSources } from "../../platform/sandbox/read-sources.ts";
import { filesLike, resolveImport } from "../../platform/sandbox/resolve-import.ts";
import { transform } from "../../platform/sandbox/toolchain.ts";
import { displayPath } from "../../platform/source-locations.ts";
import { COMPUTED, keyOf, Syntax, WHOLE } from "../../usercode/syntax.ts";
import { readFiles } from "../playground/gallery.ts";

const STRING_OR_COMMENT = /((["'])(?:\\.|(?!\2).)*\2|`(?:\\.|[^`])*`|\\.)|[ \t]*(?:\/\/.*|\/\*[\s\S]*?\*\/)/g;

async function minified(path: string, text: string): Promise<string> {
  const loader = /\.json$/i.test(path) ? "json" : "ts";
  const options = { minifyWhitespace: true, legalComments: "none", ignoreAnnotations: true } as const;
  return (await transform(text, { ...options, loader, logLevel: "silent" })).code;
}

/** What the starter imports, by path. `code` is the assignment's. */
export async function givenFiles(starterFile: string, code: Compiled): Promise<Record<string, string>> {
  const { entry, files } = readSources(starterFile);
  const { [entry]: _, ...helpers }: Record<string, string> = files;
  const placeOf = (path: string) => resolve(dirname(starterFile), path);
  const modules = new Map<string, Module>();
  const like = filesLike(Object.keys(files));
  for (const [path, text] of Object.entries(files)) {
    const find = (specifier: string) => modules.get(resolveImport(path, specifier, like) ?? "");
    modules.set(path, new Module(await syntaxOf(displayPath(placeOf(path)), text), find));
  }
  for (const [path, { imports, find }] of modules) {
    const missing = imports.find((specifier) => !PROVIDED.test(specifier) && !find(specifier));
    if (missing)
      throw new UserError(
        `${displayPath(placeOf(path))} imports "${missing}", which students would not have. Give it a file in the starter's folder or below`,
      );
  }
  modules.get(entry)?.useAll();

  const { sources }: { sources: string[] } = JSON.parse(code.map);
  const run = new Set([code.file, ...sources.map((source) => resolve(dirname(code.file), source))]);
  for (const [path, text] of Object.entries(helpers)) {
    const [module, file] = [modules.get(path) as Module, placeOf(path)];
    const isShared = run.has(file) || run.has(realpathSync(file));
    const refuse = (why: string) =>
      new UserError(`students would get all of ${displayPath(file)}, since the starter imports it. ${why}`);
    const makesParts = isShared || /\b(a?synchronous|machine|assignment|spec)\s*[<(]/.test(text);
    if (makesParts && /^\s*import (?!type\b)[^;]*["']ringleader["']/m.test(text))
      throw refuse("It may hold a solution or a property. Move what the starter needs to a file of its own");
    // A library that is only for students may well have more than the starter needs.
    const unused = isShared || !module.isUsed ? module.unused() : [];
    // The compiler drops an import of types, so only the assignment's own text shows whether it shares this file.
    const secret = readFiles([code.file], dirname(code.file));
    if (isShared || secret.pathOf(file) in secret.files) {
      helpers[path] = text.replace(STRING_OR_COMMENT, "$1");
      if ((await minified(path, text)) !== (await minified(path, helpers[path]).catch(String)))
        throw refuse("Its comments cannot be taken out. Move what the starter needs to a file of its own");
      const words = Object.values({ ...files, ...helpers })
        .join(" ")
        .split(/[^\w$]+/);
      for (const [, name] of helpers[path].matchAll(/\b(?:type|interface)\s+([\w$]+)\s*(?:[=<{]|extends)/g))
        if (words.indexOf(name) === words.lastIndexOf(name)) unused.push(`the type ${name}`);
    }
    if (unused.length > 0)
      throw refuse(
        `The starter does not use ${listed(unused)}. Move that to another file, or import it in the starter if it is no secret`,
      );
  }
  return helpers;
}

async function syntaxOf(file: string, text: string): Promise<Syntax> {
  try {
    const { code } = await transform(/\.json$/i.test(file) ? `export default ${text}` : text, {
      loader: "ts",
      format: "esm",
      treeShaking: false,
      logLevel: "silent",
      // An import that the starter has yet to use is one that its author means to give.
      tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
    });
    return new Syntax(code);
  } catch (failure) {
    const [{ location, text } = { text: String(failure) }] = (failure as TransformFailure).errors ?? [];
    throw new UserError(`${file}${location ? `:${location.line}` : ""} does not compile: ${text}`);
  }
}

/** One file's variables, and the members of each that the starter reaches. */
class Module {
  private readonly statements: Program["body"];
  private readonly variables: Variable[];
  private readonly uses = new Map<Variable, Set<string>>();

  constructor(
    private readonly syntax: Syntax,
    readonly find: (specifier: string) => Module | undefined,
  ) {
    this.statements = (syntax.nodes.at(-1) as Program).body;
    this.variables = syntax.scopes.globalScope?.childScopes[0].variables ?? [];
  }

  get isUsed(): boolean {
    return this.uses.size > 0;
  }

  /** TypeScript leaves `import {} from` where only types were named. */
  get imports(): string[] {
    return this.statements.flatMap((each) =>
      each.type === "ImportDeclaration" && each.specifiers.length > 0 ? String(each.source.value) : [],
    );
  }

  useAll(): void {
    for (const variable of this.variables) {
      // The tree's walker does not enter an `export { … }`.
      const uses = variable.references.flatMap(({ identifier }) =>
        this.syntax.parentOf(identifier as AnyNode) ? this.syntax.usesAt(identifier as AnyNode) : WHOLE,
      );
      for (const use of uses.length > 0 ? uses : [WHOLE]) this.use(variable, use);
    }
  }

  /** The variables and members that nothing has reached, and any statement that declares nothing. */
  unused(): string[] {
    const names = this.variables.flatMap((variable) => {
      const [{ type, node }] = variable.defs;
      const uses = this.uses.get(variable);
      if (uses === undefined) return type === "ImportBinding" ? [] : [variable.name];
      if (uses.has(WHOLE) || uses.has(COMPUTED)) return [];
      const inside = this.within(node);
      const ofThis = inside.flatMap((each) =>
        each.type === "ThisExpression" ? this.syntax.usesAt(each) : [],
      );
      const isTable = (each: AnyNode) => each.type === "ObjectExpression" || each.type === "ClassBody";
      const table = inside.findLast(isTable);
      const fields =
        table?.type === "ObjectExpression" ? table.properties : table?.type === "ClassBody" ? table.body : [];
      return fields
        .map((field) => keyOf(field) ?? "…")
        .filter((key) => !uses.has(key) && !ofThis.includes(key))
        .map((key) => `${variable.name}.${key}`);
    });
    const isLoose = this.statements.some(({ type }) => !type.endsWith("Declaration"));
    return [...names, ...(isLoose ? ["the code outside its declarations"] : [])];
  }

  private useExport(name: string, use: string): void {
    const exports = this.statements.flatMap((each) =>
      each.type === "ExportNamedDeclaration" ? each.specifiers : [],
    );
    for (const { local, exported } of exports) {
      if (name !== WHOLE && name !== COMPUTED && name !== nameOf(exported)) continue;
      this.use(this.variables.find((each) => each.name === nameOf(local)) as Variable, use);
    }
  }

  private use(variable: Variable, use: string): void {
    const uses = this.uses.get(variable) ?? new Set();
    if (uses.has(use)) return;
    this.uses.set(variable, uses.add(use));
    const [{ type, node, parent }] = variable.defs;
    if (type === "ImportBinding") {
      const from = this.find(String(parent.source.value));
      if (node.type === "ImportNamespaceSpecifier") from?.useExport(use, WHOLE);
      else from?.useExport(node.type === "ImportSpecifier" ? nameOf(node.imported) : "default", use);
      return;
    }
    const inside = new Set<unknown>(this.within(node));
    for (const other of this.variables)
      for (const { identifier, init } of other.references)
        if (!init && inside.has(identifier))
          for (const each of this.syntax.usesAt(identifier as AnyNode)) this.use(other, each);
  }

  private within(outer: object): AnyNode[] {
    const { start, end } = outer as AnyNode;
    return this.syntax.nodes.filter((node) => node.start >= start && node.end <= end);
  }
}

const nameOf = (node: { name: string } | { value?: unknown }) =>
  "name" in node ? node.name : String(node.value);
