const ENDINGS = ["", ".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".json", "/index.ts", "/index.js"];

/** The paths of the files whose names differ from this one in case or Unicode form at most. */
export type FilesLike = (path: string) => readonly string[];

/** The same for names that macOS or Windows takes for one. */
export const foldCase = (name: string) => name.normalize().toUpperCase().toLowerCase();

export function filesLike(paths: Iterable<string>): FilesLike {
  const byFolded = new Map<string, string[]>();
  for (const path of paths) byFolded.set(foldCase(path), [...(byFolded.get(foldCase(path)) ?? []), path]);
  return (path) => byFolded.get(foldCase(path)) ?? [];
}

/**
 * The file that a relative import means, by TypeScript's rules. Paths use `/`, and none leads out of the root.
 * Failing an exact name, it is the one file that the student's own Mac or Windows would have found.
 */
export function resolveImport(from: string, specifier: string, like: FilesLike): string | undefined {
  if (!/^\.\.?([/\\]|$)/.test(specifier)) return undefined;
  const parts = from.split("/").slice(0, -1);
  for (const part of specifier.split(/[/\\]/)) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  const path = parts.join("/");
  const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/\.([cm]?)js$/, ".$1ts")].map(
    (candidate) => candidate.replace(/^\//, ""),
  );
  const exact = candidates.find((candidate) => like(candidate).includes(candidate));
  if (exact !== undefined) return exact;
  // A file that imports its own name in another case means a file that is missing, and not itself.
  const others = candidates.map((candidate) => like(candidate).filter((found) => found !== from));
  return others.find((found) => found.length === 1)?.[0];
}
