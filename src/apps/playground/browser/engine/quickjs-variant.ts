// Stands in for the package's entry, which would fetch its WebAssembly.
import { QUICKJS } from "playground:guest";
import load from "@jitl/quickjs-wasmfile-release-sync/emscripten-module";
import { QuickJSFFI } from "@jitl/quickjs-wasmfile-release-sync/ffi";
import { fromBase64 } from "../unpack.ts";

const loadWith = load as unknown as (options: object) => unknown;

export default {
  type: "sync",
  importFFI: async () => QuickJSFFI,
  importModuleLoader: async () => (options: object) =>
    loadWith({ ...options, wasmBinary: fromBase64(QUICKJS).buffer, locateFile: String }),
};
