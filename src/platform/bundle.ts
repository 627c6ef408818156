// How a trusted file is compiled, by the command and by the playground alike. So nothing here needs Node.

import type { BuildFailure, BuildOptions, build, Plugin } from "esbuild";
import { UserError } from "../model/base/errors.ts";
import { instrument } from "../usercode/instrument.ts";
import { Syntax } from "../usercode/syntax.ts";
import type { Compiled } from "./load-module.ts";
import { PROVIDED, provide } from "./provided.ts";

interface Bundler {
  readonly build: typeof build;
  /** How the files are found. */
  readonly options: BuildOptions;
  /** What a message calls a file, given esbuild's name for it. */
  nameOf(file: string): string;
  /** Whether functions must show their own variables, for want of an inspector. */
  readonly probes?: boolean;
}

/** No `tsconfig.json` is read, so that a file means the same wherever it is. */
export const BUNDLING = {
  write: false,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  tsconfigRaw: {},
  logLevel: "silent",
} as const;

export async function bundle(file: string, { build, options, nameOf, probes }: Bundler): Promise<Compiled> {
  const packages: string[] = [];
  try {
    const { outputFiles, warnings } = await build({
      ...options,
      entryPoints: [file],
      outfile: "bundle.js",
      ...BUNDLING,
      sourcemap: "external",
      sourcesContent: false,
      plugins: [providing(packages), ...(options.plugins ?? [])],
    });
    // Through `import * as`, a missing export is only a warning.
    const errors = warnings.filter(({ text }) => testOnlyImport(text));
    if (errors.length > 0) throw Object.assign(new Error(), { errors });
    const text = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
    const code = instrument(new Syntax(text(".js")), { ticks: true, probes });
    return { file, code, map: text(".js.map"), packages };
  } catch (failure) {
    const [first] = (failure as BuildFailure).errors ?? [];
    if (first === undefined) throw failure;
    const { location, text } = first;
    const where = location
      ? `${nameOf(location.file)}:${location.line}:${location.column + 1}`
      : nameOf(file);
    throw new UserError(`${where}: ${testOnlyImport(text) ?? text.replace('"provided:', '"')}`);
  }
}

function providing(used: string[]): Plugin {
  return {
    name: "provided",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: PROVIDED }, ({ path }) => ({ path, namespace: "provided" }));
      // An automaton that is also deployed imports from here. A second copy of the runtime would replace our hooks.
      onResolve({ filter: /^ringleader\/runtime$/ }, () => ({ path: "ringleader", namespace: "provided" }));
      onResolve({ filter: /^ringleader\/vitest$/ }, ({ path }) => ({
        errors: [{ text: onlyForTests(`"${path}"`) }],
      }));
      onLoad({ filter: /./, namespace: "provided" }, async ({ path }) => {
        used.push(path);
        return { contents: await provide(path) };
      });
    },
  };
}

/** What "ringleader" exports to programs and tests, but not to the files that it loads itself. */
export const TEST_ONLY =
  "arbitraryNetwork arbitrarySchedule check costs fuzz minimize replay run validate conforms grade lowerBound correspond neighbourhood orderEquivalent symmetryOf bitReversalRing symmetricRing".split(
    " ",
  );

function onlyForTests(what: string): string {
  return `${what} is for test code: a spec or automaton that Ringleader loads cannot use it. Move that code to a test file, and import the spec there`;
}

/** Rewords esbuild's complaint about a missing export, if it is about one of these. */
function testOnlyImport(complaint: string): string | undefined {
  if (!complaint.includes('"provided:ringleader"')) return undefined;
  const name = /import "(\w+)"/i.exec(complaint)?.[1] ?? "";
  if (name === "instantiate") return onlyForTests('"instantiate"');
  return TEST_ONLY.includes(name) ? onlyForTests(`"${name}" from "ringleader"`) : undefined;
}
