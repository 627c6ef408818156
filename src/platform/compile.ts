import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "../model/base/errors.ts";
import { bundle } from "./bundle.ts";
import { esbuild } from "./esbuild.ts";
import { fileSize } from "./files.ts";
import { checkInterrupt } from "./interrupt.ts";
import type { Compiled } from "./load-module.ts";
import { displayPath } from "./source-locations.ts";

/** Bundles a trusted TypeScript or JavaScript file with the files that it imports. */
export async function compile(path: string): Promise<Compiled> {
  const file = resolve(path);
  if (fileSize(file) === undefined) throw new UserError(`there is no file ${path}`);
  const folder = dirname(file);
  const options = {
    absWorkingDir: folder,
    define: { "import.meta.url": JSON.stringify(pathToFileURL(file)) },
  };
  return bundle(file, {
    build: esbuild().build,
    options,
    nameOf: (name) => displayPath(resolve(folder, name)),
  }).catch((failure) => {
    // Ctrl-C in a terminal also ends esbuild's process.
    if (!(failure instanceof UserError)) checkInterrupt();
    throw failure;
  });
}
