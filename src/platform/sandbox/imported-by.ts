// What a file imports and exports, from its tokens. A file may be TypeScript, or broken, so it cannot be parsed here.
import { tokenizer, tokTypes } from "acorn";
import { UserError } from "../../model/base/errors.ts";
import { type FilesLike, resolveImport } from "./resolve-import.ts";

export const MAX_FILES = 100;
/** Text with more lines than this that are not JavaScript is not read to its end. */
const MAX_ERRORS = 200;
const MAX_KNOWN = 2000;

/** The files that this one imports, directly or not. */
export function importedBy(
  entry: string,
  like: FilesLike,
  read: (path: string) => string,
): Record<string, string> {
  const files = new Map([[entry, read(entry)]]);
  for (const [path, text] of files) {
    for (const specifier of summaryOf(text).imports) {
      const found = resolveImport(path, specifier, like);
      if (found !== undefined && !files.has(found)) files.set(found, read(found));
      if (files.size > MAX_FILES) throw new UserError(`a submission may have ${MAX_FILES} files at most`);
    }
  }
  return Object.fromEntries(files);
}

interface Summary {
  readonly imports: string[];
  makesAutomaton: boolean;
  hasDefaultExport: boolean;
  /** Whether its default export is a spec or an assignment. */
  exportsSpec: boolean;
}

const summaries = new Map<string, Summary>();

/** Comments and strings count for nothing. */
export function summaryOf(text: string): Summary {
  if (summaries.size === MAX_KNOWN) summaries.clear();
  if (!summaries.has(text)) summaries.set(text, summaryFrom(tokensOf(text)));
  return summaries.get(text) as Summary;
}

function summaryFrom(tokens: readonly string[]): Summary {
  const summary: Summary = {
    imports: [],
    makesAutomaton: false,
    hasDefaultExport: false,
    exportsSpec: false,
  };
  const isCall = (at: number, ...names: string[]) =>
    names.includes(tokens[at]) && ["(", "<", "as"].includes(tokens[at + 1]);
  let isInExports = false;
  for (const [at, token] of tokens.entries()) {
    const [next, third] = [tokens[at + 1], tokens[at + 2]];
    const argument = next === "(" ? third : next;
    if (["from", "import", "require"].includes(token) && argument?.[0] === '"')
      summary.imports.push(argument.slice(1));
    summary.makesAutomaton ||= isCall(at, "synchronous", "asynchronous", "machine");
    isInExports = isInExports ? token !== "}" : token === "export" && next === "{";
    summary.hasDefaultExport ||=
      (isInExports && token === "default") ||
      (token === "export" && (next === "default" || next === "=")) ||
      (next === "." && ["module.exports", "exports.default"].includes(`${token}.${third}`));
    if (token === "export" && next === "default")
      summary.exportsSpec ||= isCall(tokens[at + 3] === "." ? at + 4 : at + 2, "spec", "assignment");
  }
  return summary;
}

/** A string is given as its value after a `"`. After an error, as in `a! / b`, the rest of the line is left out. */
function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  for (let [rest, errors] = [text, 0]; rest !== "" && errors < MAX_ERRORS; errors++) {
    try {
      for (const token of tokenizer(rest, { ecmaVersion: "latest" })) {
        if (token.type === tokTypes.string || token.type === tokTypes.template)
          tokens.push(`"${Object(token).value}`);
        else if (token.type !== tokTypes.backQuote) tokens.push(rest.slice(token.start, token.end));
      }
      break;
    } catch (error) {
      const end = rest.indexOf("\n", Object(error).pos);
      rest = end < 0 ? "" : rest.slice(end + 1);
    }
  }
  return tokens;
}
