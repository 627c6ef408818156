// Which of a student's files is the entry, and which it imports. This goes by their text, since nothing may be run.

import { posix } from "node:path";
import { quietly, UserError, unlessBroken } from "../../../model/base/errors.ts";
import { listed } from "../../../model/base/words.ts";
import { importedBy, MAX_FILES, summaryOf } from "../../../platform/sandbox/imported-by.ts";
import { type FilesLike, filesLike, foldCase } from "../../../platform/sandbox/resolve-import.ts";
import { type Item, isCode, isFolder, isImportable, PROJECT_MANIFEST, type Received } from "./item.ts";

const MAX_NAMED = 8;
/** There is a limit, since finding the entry reads each file once for each file that leads to it. */
const MAX_CODE_FILES = 5 * MAX_FILES;
/** An empty file, or a document or an archive that was only renamed. */
export const NOT_TEXT = /^\s*$|^(%PDF|\{\\rtf)|\0/;

const isUnread = ({ problem }: Item) => problem !== undefined;

export type Contents = Pick<Received, "sources" | "problem" | "file" | "flagged" | "notes">;

/** One student's items, as an entry file and its imports. `entryName` settles which, where a file has that name. */
export function contentsOf(items: readonly Item[], entryName?: string): Contents {
  const code = items.filter(({ path }) => isCode(path));
  if (code.length === 0) {
    const [unread, files] = [items.find(isUnread), items.filter((item) => !isFolder(item))];
    const only = files.length > 0 ? `, only ${firstFew(files)}` : "";
    return unjudged(unread ? complaint(unread) : `there is no TypeScript or JavaScript file${only}`);
  }
  if (code.length > MAX_CODE_FILES) return unjudged(`it has over ${MAX_CODE_FILES} files of code`);
  const named = namedEntries(code, entryName);
  const candidates = named.length > 0 ? named : new CodeIndex(items).candidates();
  if (candidates.length > 1)
    return unjudged(
      `the entry file is ambiguous: it could be any of ${firstFew(candidates)}. Hand in one, or choose with --entry`,
    );
  // The answer may be in an archive, beside a helper that is all that can be read.
  const others = items.filter((item) => !isFolder(item) && !isImportable(item.path));
  if (others.length > 0 && !code.some((item) => makesAutomaton(item) || isUnread(item)))
    return unjudged(`none of its code makes an automaton, and ${firstFew(others)} cannot be read as code`);
  return contentsFrom(candidates[0], items);
}

/** The files that `--entry` names: exactly or, failing that, in another case. */
function namedEntries(items: readonly Item[], entryName?: string): Item[] {
  if (!entryName) return [];
  const named = (fold: (name: string) => string) =>
    items.filter(({ path }) => fold(`/${path}`).endsWith(fold(`/${entryName}`)));
  return named(String).length > 0 ? named(String) : named(foldCase);
}

export function contentsFrom(entry: Item, items: readonly Item[], notesUnused = true): Contents {
  let used: Item[];
  try {
    used = new CodeIndex(items).closureOf(entry);
  } catch (error) {
    if (error instanceof UserError) return unjudged(error.message);
    throw error;
  }
  const unread = used.find(isUnread);
  if (unread) return unjudged(complaint(unread));
  if (NOT_TEXT.test(entry.text ?? "")) return unjudged(`${entry.path} holds no code`);
  const twice = used.find(({ path, text }) =>
    items.some((other) => other.path === path && other.text !== text),
  );
  if (twice) return unjudged(`it has two different files named ${twice.path}`);

  const root = commonFolder(used);
  const own = ({ path }: Item) => path.slice(root.length);
  const unused = items
    .filter((item) => !isFolder(item) && !used.some(({ path }) => path === item.path))
    .filter(({ path }) => posix.basename(path) !== PROJECT_MANIFEST);
  // A zip garbles names in Shift JIS and the like, and an import of one then finds nothing.
  const mayBeGarbled =
    unused.some(({ path }) => isImportable(path) && /\P{ASCII}/u.test(posix.basename(path))) &&
    used.some(({ text = "" }) => /["']\.\.?\/[^"'\n]{0,200}\P{ASCII}/u.test(text));
  const files = Object.fromEntries(used.map((item) => [own(item), item.text ?? ""]));
  const notes =
    notesUnused && unused.length > 0 ? [`Graded ${entry.path}, and not ${firstFew(unused)}.`] : [];
  for (const item of items.filter(isUnread).slice(0, MAX_NAMED)) notes.push(`${complaint(item)}.`);
  const file = own(entry).includes("/") ? undefined : entry.file;
  return { ...(mayBeGarbled && { flagged: true }), sources: { entry: own(entry), files }, file, notes };
}

/** A submission that cannot be run. The work may well be right, so its zero is flagged. */
export function unjudged(problem: string): Contents {
  return { problem, notes: [], flagged: true };
}

/** The first few names or paths, as a list in words. */
export function firstFew(items: readonly (string | Item)[]): string {
  const names = items.slice(0, MAX_NAMED).map((item) => (typeof item === "string" ? item : item.path));
  return listed(items.length > MAX_NAMED ? [...names, `${items.length - MAX_NAMED} more`] : names);
}

function complaint({ path, problem }: Item): string {
  return `${path.replace(/\/$/, "") || "it"} ${problem}`;
}

function commonFolder(items: readonly Item[]): string {
  let folder = posix.dirname(items[0].path);
  while (folder !== "." && !items.every(({ path }) => path.startsWith(`${folder}/`)))
    folder = posix.dirname(folder);
  return folder === "." ? "" : `${folder}/`;
}

const TOOLING = /\.(test|config|d)\.[cm]?[jt]s$/;
const BUILT = /(^|\/)(dist|build)\//;

export const makesAutomaton = ({ path, text = "" }: Item) => isCode(path) && summaryOf(text).makesAutomaton;

/** The entry file that a manifest names, where this item is one. */
export function declaredEntry({ path, text = "" }: Item, items: readonly Item[]): Item | undefined {
  if (!`/${path}`.endsWith(`/${PROJECT_MANIFEST}`)) return undefined;
  const entry = quietly(
    () => path.slice(0, -PROJECT_MANIFEST.length) + JSON.parse(text).automaton.normalize(),
  );
  return items.find((item) => item.path === entry);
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
    return unlessBroken(() => this.closureOf(entry)) ?? [entry];
  }

  /** Files that give an automaton or try to, and that no other such file imports. */
  automata(): Item[] {
    return this.roots(this.code().filter((item) => this.reachOf(item).some(makesAutomaton)));
  }

  /** The files most like an entry. Where none is, any code will do: loading it then says what is wrong. */
  candidates(): Item[] {
    const code = this.code();
    const exporting = code.filter(({ text = "" }) => summaryOf(text).hasDefaultExport);
    const likely = exporting.filter((item) => this.reachOf(item).some(makesAutomaton));
    // One that could not be read may well be the one that was meant.
    const unread = code.filter(isUnread);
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
    const own = code.filter(({ path, text = "" }) => !TOOLING.test(path) && !summaryOf(text).exportsSpec);
    return own.length > 0 ? own : code;
  }

  private roots(items: readonly Item[]): Item[] {
    const imported = new Set(items.flatMap((item) => this.reachOf(item).slice(1)));
    const roots = items.filter((item) => !imported.has(item));
    return roots.length > 0 ? roots : [...items];
  }
}
