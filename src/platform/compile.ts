import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Plugin } from "esbuild";
import { UserError } from "../model/base/errors.ts";
import { instrument } from "../usercode/instrument.ts";
import { Syntax } from "../usercode/syntax.ts";
import { fileSize } from "./files.ts";
import type { Compiled } from "./load-module.ts";
import { PROVIDED, provide } from "./provided.ts";
import { displayPath } from "./source-locations.ts";
import { onlyForTests, testOnlyImport } from "./test-only.ts";

// Importing a CommonJS package makes Node scan it for exports, which takes longer than running it.
const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");

/** Bundles a trusted TypeScript or JavaScript file with the files that it imports. */
export async function compile(path: string): Promise<Compiled> {
  const file = resolve(path);
  if (fileSize(file) === undefined) throw new UserError(`there is no file ${path}`);
  const packages: string[] = [];
  try {
    const { outputFiles, warnings } = await esbuild.build({
      entryPoints: [file],
      absWorkingDir: dirname(file),
      outfile: "bundle.js",
      write: false,
      bundle: true,
      format: "esm",
      platform: "node",
      target: "node20",
      sourcemap: "external",
      sourcesContent: false,
      tsconfigRaw: {},
      define: { "import.meta.url": JSON.stringify(pathToFileURL(file)) },
      plugins: [providing(packages)],
      logLevel: "silent",
    });
    // Through `import * as`, a missing export is only a warning.
    const errors = warnings.filter(({ text }) => testOnlyImport(text));
    if (errors.length > 0) throw Object.assign(new Error(), { errors });
    const text = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
    return {
      file,
      code: instrument(new Syntax(text(".js")), { ticks: true }),
      map: text(".js.map"),
      packages,
    };
  } catch (failure) {
    const [first] = (failure as BuildFailure).errors ?? [];
    if (first === undefined) throw failure;
    const { location } = first;
    const where = location
      ? `${displayPath(resolve(dirname(file), location.file))}:${location.line}:${location.column + 1}`
      : displayPath(file);
    throw new UserError(`${where}: ${testOnlyImport(first.text) ?? first.text.replace('"provided:', '"')}`);
  }
}

function providing(used: string[]): Plugin {
  return {
    name: "provided",
    setup(build) {
      build.onResolve({ filter: PROVIDED }, ({ path }) => ({ path, namespace: "provided" }));
      build.onResolve({ filter: /^ringleader\/vitest$/ }, ({ path }) => ({
        errors: [{ text: onlyForTests(`"${path}"`) }],
      }));
      build.onLoad({ filter: /./, namespace: "provided" }, async ({ path }) => {
        used.push(path);
        return { contents: await provide(path) };
      });
    },
  };
}
