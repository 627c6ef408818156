// Tells entry files from helpers by their text alone: nothing may be run to find out.
import { UserError } from "../../../model/base/errors.ts";
import { importedBy } from "../../../platform/sandbox/imported-by.ts";
import { type FilesLike, filesLike } from "../../../platform/sandbox/resolve-import.ts";
import { type Item, isCode, PROJECT_MANIFEST } from "./item.ts";

const DEFAULT_EXPORT =
  /\bexport\s*(default\b|=|\{[^}]{0,500}\bdefault\b)|\bmodule\.exports\b|\bexports\.default\b/;
const MAKES_AUTOMATON = /\ba?synchronous\s*[<(]|\ba?synchronous\s+as\b/;
const EXPORTS_SPEC = /\bexport\s+default\s+(\w+\.)?(spec|assignment)\s*[<(]/;
const TOOLING = /\.(test|config|d)\.[cm]?[jt]s$/;
const BUILT = /(^|\/)(dist|build)\//;

export const makesAutomaton = ({ path, text = "" }: Item) => isCode(path) && MAKES_AUTOMATON.test(text);

/** The entry file that a manifest names, where this item is one. */
export function declaredEntry({ path, text = "" }: Item, items: readonly Item[]): Item | undefined {
  if (!`/${path}`.endsWith(`/${PROJECT_MANIFEST}`)) return undefined;
  try {
    const entry = path.slice(0, -PROJECT_MANIFEST.length) + JSON.parse(text).automaton.normalize();
    return items.find((item) => item.path === entry);
  } catch {
    return undefined;
  }
}

/** The code among some items, and what imports what. */
export class CodeIndex {
  private readonly byPath: ReadonlyMap<string, Item>;
  private readonly like: FilesLike;

  constructor(private readonly items: readonly Item[]) {
    const files = items.filter(({ text, problem }) => text !== undefined || problem !== undefined);
    this.byPath = new Map(files.map((item) => [item.path, item]));
    this.like = filesLike(this.byPath.keys());
  }

  /** The file itself, and then all that it imports. Throws a `UserError` where that is too many. */
  closureOf(entry: Item): Item[] {
    const itemAt = (path: string) => (path === entry.path ? entry : (this.byPath.get(path) as Item));
    const files = importedBy(entry.path, this.like, (path) => itemAt(path).text ?? "");
    return Object.keys(files).map(itemAt);
  }

  /** Like `closureOf`, for sorting files out. A file with too many imports is refused later, on its own. */
  reachOf(entry: Item): Item[] {
    try {
      return this.closureOf(entry);
    } catch (error) {
      if (error instanceof UserError) return [entry];
      throw error;
    }
  }

  /** Files that give an automaton or try to, and that no other such file imports. */
  automata(): Item[] {
    return this.roots(this.code().filter((item) => this.reachOf(item).some(makesAutomaton)));
  }

  /** The files most like an entry. Where none is, any code will do: loading it then says what is wrong. */
  candidates(): Item[] {
    const code = this.code();
    const exporting = code.filter(({ text = "" }) => DEFAULT_EXPORT.test(text));
    const likely = exporting.filter((item) => this.reachOf(item).some(makesAutomaton));
    // One that could not be read may well be the one that was meant.
    const unread = code.filter(({ problem }) => problem !== undefined);
    const tiers = [likely, code.filter(makesAutomaton), unread, exporting, code];
    const best = this.roots(tiers.find((tier) => tier.length > 0) ?? []);
    const written = best.filter(({ path }) => !BUILT.test(path));
    return written.length > 0 ? written : best;
  }

  private code(): Item[] {
    let code = this.items.filter(({ path }) => isCode(path));
    for (const item of this.items) {
      const entry = declaredEntry(item, code);
      const isBeside = ({ path }: Item) => path.startsWith(item.path.slice(0, -PROJECT_MANIFEST.length));
      if (entry) code = code.filter((each) => each === entry || !isBeside(each));
    }
    const own = code.filter(({ path, text = "" }) => !TOOLING.test(path) && !EXPORTS_SPEC.test(text));
    return own.length > 0 ? own : code;
  }

  private roots(items: readonly Item[]): Item[] {
    const imported = new Set(items.flatMap((item) => this.reachOf(item).slice(1)));
    const roots = items.filter((item) => !imported.has(item));
    return roots.length > 0 ? roots : [...items];
  }
}
