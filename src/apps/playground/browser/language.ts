// The worker that type-checks and completes. It runs none of the code.
import { TYPINGS } from "playground:typings";
import ts from "typescript-6";
import { isCode, type Project } from "../project.ts";
import { Channel, whenConnected } from "./channel.ts";

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  strict: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  noEmit: true,
  types: [],
  paths: {
    ringleader: ["/types/dist/model/api.d.ts"],
    immer: ["/types/node_modules/immer/dist/immer.d.ts"],
    "ts-pattern": ["/types/node_modules/ts-pattern/dist/index.d.ts"],
  },
};

/** What users' code has beyond the language itself. */
const GLOBALS = `declare const console: Record<"log" | "error" | "warn" | "info" | "debug", (...values: unknown[]) => void>;
declare function structuredClone<Value>(value: Value): Value;`;

const FOLDER = "/project/";

const fixed = new Map([...Object.entries(TYPINGS), ["/types/globals.d.ts", GLOBALS]]);
let own = new Map<string, string>();
const read = (path: string) => own.get(path) ?? fixed.get(path);

const service = ts.createLanguageService({
  getCompilationSettings: () => OPTIONS,
  getScriptFileNames: () => ["/types/globals.d.ts", ...own.keys()],
  getScriptVersion: (path) => own.get(path) ?? "",
  getScriptSnapshot(path) {
    const text = read(path);
    return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
  },
  getCurrentDirectory: () => "/",
  getDefaultLibFileName: () => "/types/node_modules/typescript-6/lib/lib.es2023.d.ts",
  readFile: read,
  fileExists: (path) => read(path) !== undefined,
});

/** Returns the file's name in the service. */
function open(files: Project["files"], file: string): string {
  // The editor counts a line break as one character.
  const code = Object.entries(files).filter(([path]) => isCode(path));
  own = new Map(code.map(([path, text]) => [FOLDER + path, text.replace(/\r\n?/g, "\n")]));
  return FOLDER + file;
}

const methods = {
  problems(files: Project["files"], file: string) {
    const path = open(files, file);
    const syntax = service.getSyntacticDiagnostics(path);
    const all = syntax.length > 0 ? syntax : service.getSemanticDiagnostics(path);
    return all.map(({ start = 0, length = 0, messageText }) => ({
      from: start,
      to: start + length,
      message: ts.flattenDiagnosticMessageText(messageText, "\n"),
    }));
  },

  completions(files: Project["files"], file: string, at: number) {
    const { entries = [] } = service.getCompletionsAtPosition(open(files, file), at, {}) ?? {};
    return entries.map(({ name, kind, sortText }) => ({
      name,
      kind: String(kind),
      rank: Number.parseInt(sortText, 10),
    }));
  },

  /** The type and the comment of a completion, or with no `name` of what stands at the place. */
  describe(files: Project["files"], file: string, at: number, name?: string) {
    const path = open(files, file);
    const found =
      name === undefined
        ? service.getQuickInfoAtPosition(path, at)
        : service.getCompletionEntryDetails(path, at, name, undefined, undefined, undefined, undefined);
    const [type, comment] = [found?.displayParts, found?.documentation].map(ts.displayPartsToString);
    return found && { type, comment };
  },
};

export type Language = typeof methods;

whenConnected((port) => new Channel(port, methods));
