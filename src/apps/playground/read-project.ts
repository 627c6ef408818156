import { readFileSync } from "node:fs";
import { isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { UserError } from "../../model/base/errors.ts";
import { fileSize } from "../../platform/file-size.ts";
import { importedBy } from "../../platform/sandbox/imported-by.ts";
import { MAX_FILE_BYTES, sourceText } from "../../platform/sandbox/read-sources.ts";
import { relativePath } from "../../platform/source-locations.ts";
import { isCode } from "./project.ts";

/**
 * Some files and the code that they import, read but not run. `pathOf` gives a file's key, which is its path from
 * `from`, or from the nearest folder above that holds them all.
 */
export function readFiles(entries: readonly string[], from: string) {
  const missing = entries.find((entry) => fileSize(entry) === undefined);
  if (missing) throw new UserError(`there is no file ${missing}`);
  const top = parse(resolve(entries[0])).root;
  const read = (path: string) => {
    if ((fileSize(join(top, path)) ?? 0) > MAX_FILE_BYTES)
      throw new UserError(`${relativePath(join(top, path))} is over ${MAX_FILE_BYTES / 1e6} MB`);
    return sourceText(readFileSync(join(top, path)));
  };
  const like = (path: string) => (isCode(path) && fileSize(join(top, path)) !== undefined ? [path] : []);
  const found = entries
    .flatMap((entry) => Object.entries(importedBy(relativePath(resolve(entry), top), like, read)))
    .map(([path, text]) => [join(top, path), text]);
  let root = resolve(from);
  const isOutside = (path: string) => isAbsolute(path) || path.split(sep)[0] === "..";
  while (root !== parse(root).root && found.some(([file]) => isOutside(relative(root, file))))
    root = resolve(root, "..");
  const pathOf = (file: string) => relativePath(resolve(file), root);
  const files: Record<string, string> = Object.fromEntries(found.map(([file, text]) => [pathOf(file), text]));
  return { files, pathOf };
}
