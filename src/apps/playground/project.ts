import { UserError } from "../../model/base/errors.ts";
import { importedBy } from "../../platform/sandbox/imported-by.ts";
import { filesLike, resolveImport } from "../../platform/sandbox/resolve-import.ts";
import type { Provenance } from "../../trace/file.ts";

/** A spec or an assignment with all that it imports, as text. Paths are relative and use `/`. */
export interface Project {
  readonly name: string;
  /** In the order of their tabs. Markdown is shown as a page, and cannot be edited. */
  readonly files: Readonly<Record<string, string>>;
  /** The file whose default export is the spec or the assignment. */
  readonly spec: string;
  /** A file whose automaton takes the place of the spec's own. */
  readonly automaton?: string;
  /** `spec` exports an assignment, by which `automaton` can be graded. */
  readonly graded?: boolean;
  /** Files that get no tab. They are no secret: anyone can read them in the page's source. */
  readonly folded?: readonly string[];
}

export interface GalleryEntry extends Project {
  /** The heading that it stands under. */
  readonly group?: string;
  readonly description?: string;
  /** How the command names its code. A saved run says so, as long as the spec has not been edited. */
  readonly provenance?: Provenance;
}

/** What a page holds besides the program. */
export interface PageContent {
  readonly gallery: readonly GalleryEntry[];
  /** The name of the entry that a first visit opens. The first, by default. */
  readonly open?: string;
  /** The first entry mirrors files on the disk, and the page's server sends it again when they are saved. */
  readonly live?: boolean;
  /** What starts the command, if not `npx ringleader`. */
  readonly command?: string;
}

/** The parts that are unpacked only when they are needed. Each is gzipped, in base 64. */
export const PAYLOADS = ["engine", "compiler", "esbuild", "language"] as const;

export type Payload = (typeof PAYLOADS)[number];

export const isCode = (path: string) => /\.([cm]?[jt]s|json)$/i.test(path);

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

export const slug = (name: string) =>
  (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["project"]).join("-").slice(0, 60);

/** Whether a file's default export looks like a spec or an assignment. Only running it can tell for sure. */
export const looksLikeSpec = (text: string) =>
  hasDefaultExport(text) && /\b(spec|assignment)\s*\(/.test(text);

const hasDefaultExport = (text: string) => /export\s+default|\bdefault\s*[,}]|module\.exports/.test(text);

/** The project with a file under another name in its folder, and the imports of it changed to match. */
export function withFileRenamed<Of extends Project>(project: Of, from: string, to: string): Of {
  const like = filesLike(Object.keys(project.files));
  const moved = (path: string) => (path === from ? to : path);
  const files = Object.entries(project.files).map(([path, text]) => [
    moved(path),
    text.replace(/(?<=\b(?:from|import|require)[\s(]*["'])\.[^"'\n]*/g, (specifier) =>
      resolveImport(path, specifier, like) === from
        ? `${folderOf(specifier) || "./"}${baseName(to)}`
        : specifier,
    ),
  ]);
  const { spec, automaton } = project;
  return {
    ...project,
    files: Object.fromEntries(files),
    spec: moved(spec),
    automaton: automaton && moved(automaton),
  };
}

/** The file and all that it imports. */
export function reachedFrom(entry: string, files: Project["files"]): string[] {
  const paths = Object.keys(files).filter(isCode);
  try {
    return Object.keys(importedBy(entry, filesLike(paths), (path) => files[path]));
  } catch {
    // There are too many to follow.
    return paths;
  }
}

/**
 * The project that loose files become when they are opened. Above all, an automaton among them must be the one that
 * is judged. `open` is the project on show, and `tab` its file.
 */
export function placed(files: Project["files"], open: Project, tab: string): Project {
  const paths = Object.keys(files).filter(isCode);
  if (paths.length === 0) throw new UserError("Nothing was opened: there is no code in it.");
  const exporting = paths.filter((path) => hasDefaultExport(files[path]));
  const assignments = exporting.filter((path) => /\bassignment\s*\(/.test(files[path]));
  const specs = [...assignments, ...paths.filter((path) => looksLikeSpec(files[path]))];
  const automata = exporting.filter(
    (path) => !specs.includes(path) && /\b(a?synchronous|machine|roles)\b/.test(files[path]),
  );
  const spec = specs.at(0);

  const places = [tab, ...Object.keys(open.files)].filter((path) => !open.folded?.includes(path));
  const placeOf = (path: string) => places.find((own) => baseName(own) === path);
  // The spec's own automaton is not run where another stands in for it.
  const isJudged = (path: string) =>
    open.automaton === undefined || reachedFrom(open.automaton, open.files).includes(placeOf(path) ?? "");
  const isPart = spec === undefined || (paths.length === 1 && /from\s*["']\./.test(files[spec]));
  const among = (place: (path: string) => string | undefined) => {
    const added = Object.fromEntries(paths.map((path) => [place(path), files[path]]));
    return {
      ...open,
      name: `${open.name.slice(0, 150)}, with ${baseName(paths[0]).slice(0, 40)}`,
      files: { ...open.files, ...added },
    };
  };
  // Files that were saved one by one go back to their places, among the others that they import.
  if (isPart && paths.every(placeOf) && automata.every(isJudged)) return among(placeOf);
  if (spec) {
    const loose = automata.filter((path) => !reachedFrom(spec, files).includes(path));
    const isForIt = loose.length === 1 && (assignments.length > 0 || automata.length === 1);
    const own = isForIt && { automaton: loose[0], graded: assignments.length > 0 };
    return { name: baseName(spec), files, spec, ...own };
  }
  // A helper has no default export, or a plain function, class or literal for one.
  const isHelper = (path: string) => /export\s+default\s+(function|class|async|[[{(])/.test(files[path]);
  const automaton = automata.at(0) ?? exporting.find((path) => !isHelper(path));
  if (automaton === undefined) return among((path) => placeOf(path) ?? folderOf(tab) + path);
  const { [open.automaton ?? ""]: _, ...others } = open.files;
  return { ...open, name: baseName(automaton), files: { ...files, ...others, ...files }, automaton };
}
