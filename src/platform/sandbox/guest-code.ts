import type { AnyNode } from "acorn";
import type { TransformFailure } from "esbuild";
import type { Reference, Variable } from "eslint-scope";
import { type Code, codeFrom } from "../../usercode/code.ts";
import { Facts } from "../../usercode/facts.ts";
import { instrument, readersFor } from "../../usercode/instrument.ts";
import { definitionIn, type Mapped, placeAt, placeIn } from "../../usercode/marks.ts";
import { deadAssignmentIn } from "../../usercode/parameters.ts";
import { droppedValue } from "../../usercode/rebinding.ts";
import { Syntax, wordSet } from "../../usercode/syntax.ts";
import { FILE_PREFIX } from "./protocol.ts";
import { SourceMap, transform } from "./toolchain.ts";

/** Students' code, as text. Paths are relative and use `/`. */
export interface Sources {
  readonly entry: string;
  readonly files: Readonly<Record<string, string>>;
}

const FOR_AUTOMATA = wordSet("synchronous asynchronous roles equal");

interface GuestFile extends Mapped {
  /** As CommonJS, before instrumenting. */
  readonly script: Syntax;
}

/** A submission's files as scripts for the guest, and the way back from them to the student's own lines. */
export class GuestCode {
  readonly scripts: { readonly name: string; readonly code: string }[] = [];
  /** Of each file, compiled to JavaScript with nothing added. */
  readonly syntaxes: Syntax[] = [];
  /** It is read on this side, where the student's code cannot interfere. */
  known!: Code;
  private readonly files: GuestFile[] = [];

  /** Each file is transformed alone. Bundling would let esbuild read whatever an import names. */
  static async of({ files, entry }: Sources): Promise<GuestCode> {
    const result = new GuestCode();
    for (const [path, text] of Object.entries(files)) await result.add(path, text, path === entry);
    const facts = result.syntaxes.map((syntax) => new Facts(syntax));
    const isOwnFile = (name: string) => name.startsWith('".');
    result.known = codeFrom(
      facts,
      facts.flatMap(({ outer }) => [...outer].filter(([name]) => !isOwnFile(name))),
    );
    return result;
  }

  /** Whether all that it imports from packages is what an automaton is made of. */
  get isLean(): boolean {
    return this.syntaxes.every((syntax) =>
      syntax.nodes.every((node) => {
        // A package is named by a string, also in `require` or `export … from`.
        if (node.type !== "Literal" || (node.value !== "ringleader" && node.value !== "ts-pattern"))
          return true;
        const parent = syntax.parentOf(node);
        return (
          parent.type === "ImportDeclaration" &&
          parent.specifiers.every((each) => FOR_AUTOMATA.has(Object(each).imported?.name))
        );
      }),
    );
  }

  /** The first place inside a function that changes a top-level variable, or else mentions it. */
  placeOfChange(index: number, name: string): string | undefined {
    const file = this.files[index];
    const variable = file && topLevelOf(file.script).find((each) => each.name === name);
    const uses =
      variable?.references.filter(isInFunction).map(({ identifier }) => identifier as AnyNode) ?? [];
    const use = uses.find((each) => file.script.isWritten(each)) ?? uses[0];
    return use && file.original(...placeAt(file.script.code, use.start));
  }

  placeOfFunction(source: string): string | undefined {
    return definitionIn(this.files, source);
  }

  /** The student's frames on a guest's stack, innermost first, as "file:line:column". */
  placesOn(stack: string): string[] {
    return [...stack.matchAll(new RegExp(`${FILE_PREFIX}(\\d+):(\\d+)(?::(\\d+))?`, "g"))].flatMap(
      ([, number, row, column = "1"]) => {
        // A script's first line is ours.
        const [file, line] = [this.files[Number(number)], Number(row) - 2];
        return (file && line >= 0 && placeIn(file, line, Number(column) - 1)) || [];
      },
    );
  }

  private async add(path: string, text: string, isEntry: boolean): Promise<void> {
    const quoted = JSON.stringify(path);
    // A broken file matters only if it is imported.
    const refuse = (where: string | undefined, cause: string) =>
      void this.scripts.push({
        name: "error",
        code: `define(${quoted}, ${JSON.stringify(`${where ?? path}: ${cause}`)});`,
      });
    const options = {
      loader: path.endsWith(".json") ? "json" : "ts",
      target: "es2022",
      logLevel: "silent",
    } as const;
    try {
      const { code: plain, map } = await transform(text, {
        ...options,
        format: "cjs",
        sourcemap: "external",
        sourcesContent: false,
      });
      const [script, parsedMap] = [new Syntax(plain), new SourceMap(JSON.parse(map))];
      const original = (line: number, column: number) => {
        const entry = parsedMap.findEntry(line, column);
        return "originalLine" in entry
          ? `${path}:${entry.originalLine + 1}:${entry.originalColumn + 1}`
          : undefined;
      };
      const file = { script, code: instrument(script, { scopes: true }), original };
      // The script has esbuild's own helpers, which would turn every shortcut off.
      const syntax = new Syntax((await transform(text, { ...options, treeShaking: true })).code);
      const dead = deadAssignmentIn(syntax) && deadAssignmentIn(script);
      if (dead) return refuse(original(...placeAt(plain, dead.start)), droppedValue(dead.name));
      const used = topLevelOf(script).filter(({ references }) => !isEntry || references.some(isInFunction));
      const expose = `arguments[3](${this.files.length}, ${readersFor(used.map(({ name }) => name))})`;
      this.scripts.push({
        name: FILE_PREFIX + this.files.length,
        code: `define(${quoted}, function (require, module, exports) { "use strict";\n${file.code}\n;${expose}; });`,
      });
      this.files.push(file);
      this.syntaxes.push(syntax);
    } catch (failure) {
      if (failure instanceof SyntaxError || failure instanceof RangeError)
        return refuse(path, failure.message);
      const [first] = (failure as TransformFailure).errors ?? [];
      if (first === undefined) throw failure;
      const where = first.location ? `${path}:${first.location.line}:${first.location.column + 1}` : path;
      refuse(where, text.includes("\0") ? "it is not UTF-8 text. Save it as UTF-8" : first.text);
    }
  }
}

/** Without esbuild's helpers. */
function topLevelOf({ scopes }: Syntax): Variable[] {
  return scopes.globalScope?.childScopes[0].variables.filter(({ name }) => !name.startsWith("__")) ?? [];
}

/** esbuild exports a variable as `() => name`, which is no use of it. */
function isInFunction({ from, identifier }: Reference): boolean {
  const { type, block } = from.variableScope;
  return type !== "module" && !("body" in block && block.body === identifier);
}
