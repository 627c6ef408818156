// What the sandbox needs of Node. The playground has its own version of this file.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { esbuild } from "../esbuild.ts";
import { inBuild } from "../package-root.ts";

export { SourceMap } from "node:module";

export const transform: typeof import("esbuild").transform = (text, options) =>
  esbuild().transform(text, options);

export function quickJsWasm(): Uint8Array {
  return readFileSync(createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm"));
}

const runtimes: Promise<string>[] = [];

/** Our own side of the guest. */
export function guestRuntime(isLean: boolean): Promise<string> {
  runtimes[Number(isLean)] ??= esbuild()
    .build({
      entryPoints: [inBuild("platform/sandbox/guest.js")],
      write: false,
      bundle: true,
      format: "iife",
      // QuickJS keeps each function's source, in the memory that is restored for every call.
      minify: true,
      banner: { js: '"use strict";' },
      // Without it, immer's errors are bare numbers.
      define: { "process.env.NODE_ENV": '"development"', IS_LEAN: String(isLean) },
      tsconfigRaw: {},
    })
    .then(({ outputFiles }) => outputFiles[0].text);
  return runtimes[Number(isLean)];
}
