// What the sandbox needs of Node. The playground has its own version of this file.
import { createRequire } from "node:module";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../node/package-root.ts";

export { SourceMap } from "node:module";

const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");

export const { transform } = esbuild;

let runtime: Promise<string> | undefined;

/** Our own side of the guest. */
export function guestRuntime(): Promise<string> {
  runtime ??= esbuild
    .build({
      entryPoints: [join(PACKAGE_ROOT, "dist/sandbox/guest.js")],
      write: false,
      bundle: true,
      format: "iife",
      banner: { js: '"use strict";' },
      // Without it, immer's errors are bare numbers.
      define: { "process.env.NODE_ENV": '"development"' },
      tsconfigRaw: {},
    })
    .then(({ outputFiles }) => outputFiles[0].text);
  return runtime;
}
