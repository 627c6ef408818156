import { createRequire } from "node:module";
import { UserError } from "../model/base/errors.ts";

/** It is loaded when it is first needed, and with `require`, since an import makes Node scan it for exports, which is slow. */
export function esbuild(): typeof import("esbuild") {
  // jsdom replaces this global with that of another realm, which esbuild cannot work with.
  if (!(Buffer.alloc(0) instanceof Uint8Array))
    throw new UserError(
      'files cannot be compiled under jsdom. Start the test file with "// @vitest-environment node", or import the spec and pass it as an object',
    );
  return createRequire(import.meta.url)("esbuild");
}
