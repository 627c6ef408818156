import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "../../model/base/errors.ts";
import { fileSize } from "../files.ts";
import type { Sources } from "./guest-code.ts";
import { importedBy } from "./imported-by.ts";
import { foldCase } from "./resolve-import.ts";

export const MAX_FILE_BYTES = 1_000_000;

/** UTF-8, or UTF-16 with a byte order mark, which is what Windows PowerShell's `>` writes. */
export function sourceText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/**
 * An entry file, and the code that it imports from its own folder and below. A link that leads out is not followed,
 * nor is an import of one of `others`: the real paths of other submissions.
 */
export function readSources(file: string, others: Pick<ReadonlySet<string>, "has"> = new Set()): Sources {
  if (fileSize(file) === undefined) throw new UserError(`there is no file ${file}`);
  const root = realpathSync(dirname(file));
  const exists = (path: string) => {
    if (!/\.([cm]?[jt]s|json)$/i.test(path) || fileSize(join(root, path)) === undefined) return false;
    const real = realpathSync(join(root, path));
    return real.startsWith(join(root, sep)) && !others.has(real);
  };
  const read = (path: string) => {
    if ((fileSize(join(root, path)) ?? 0) > MAX_FILE_BYTES)
      throw new UserError(`${path} is over ${MAX_FILE_BYTES / 1e6} MB`);
    return sourceText(readFileSync(join(root, path)));
  };
  const like = (path: string) => pathsLike(root, path).filter(exists);
  return { entry: basename(file), files: importedBy(basename(file), like, read) };
}

/** Found by listing the folders on the way, so that the answer is the same on every kind of disk. */
function pathsLike(root: string, path: string): string[] {
  const namesIn = (folder: string) => {
    try {
      return readdirSync(join(root, folder));
    } catch {
      return [];
    }
  };
  let found = [""];
  for (const part of path.split("/").map(foldCase))
    found = found.flatMap((folder) =>
      namesIn(folder).flatMap((name) => (foldCase(name) === part ? [posix.join(folder, name)] : [])),
    );
  return found;
}
