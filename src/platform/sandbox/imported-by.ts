import { UserError } from "../../model/base/errors.ts";
import { type FilesLike, resolveImport } from "./resolve-import.ts";

export const MAX_FILES = 100;

/** The files that this one imports, directly or not. */
export function importedBy(
  entry: string,
  like: FilesLike,
  read: (path: string) => string,
): Record<string, string> {
  const files = new Map([[entry, read(entry)]]);
  for (const [path, text] of files) {
    // One that matches in a comment only brings a file along that is never run.
    for (const [, specifier] of text.matchAll(/\b(?:from|import|require)\s*\(?\s*["'`](\.[^"'`\n]*)["'`]/g)) {
      const found = resolveImport(path, specifier, like);
      if (found !== undefined && !files.has(found)) files.set(found, read(found));
      if (files.size > MAX_FILES) throw new UserError(`a submission may have ${MAX_FILES} files at most`);
    }
  }
  return Object.fromEntries(files);
}
