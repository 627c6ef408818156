// The worker that turns files into code, with the command's compiler and settings. It runs none of it.

import type { Plugin, TransformFailure, TransformOptions } from "esbuild";
import * as esbuild from "esbuild-wasm";
import { bundle } from "../../../../platform/bundle.ts";
import type { Compiled } from "../../../../platform/load-module.ts";
import { filesLike, resolveImport } from "../../../../platform/sandbox/resolve-import.ts";
import { isCode, type Project } from "../../project.ts";
import { Channel, whenConnected } from "../channel.ts";
import { unpack } from "../unpack.ts";

const FILES = "project";

/** esbuild puts the namespace before the name of each file. */
const withoutNamespace = (text: string) => text.replace(/(^|")project:/g, "$1");

const methods = {
  async start(wasm: string): Promise<void> {
    await esbuild.initialize({ wasmModule: await WebAssembly.compile(await unpack(wasm)), worker: false });
  },

  async compile(files: Project["files"], file: string): Promise<Compiled> {
    const bundler = {
      build: esbuild.build,
      options: { plugins: [reading(files)] },
      nameOf: String,
      probes: true,
    };
    try {
      const compiled = await bundle(file, bundler);
      return { ...compiled, map: withoutNamespace(compiled.map) };
    } catch (error) {
      throw new Error(withoutNamespace((error as Error).message));
    }
  },

  /** For the sandbox. An error would lose its fields on the way, so they are returned. */
  async transform(text: string, options: TransformOptions) {
    try {
      const { code, map } = await esbuild.transform(text, options);
      return { code, map };
    } catch (failure) {
      const { errors } = failure as TransformFailure;
      if (errors === undefined) throw failure;
      return { errors };
    }
  },
};

export type Compiler = typeof methods;

function reading(files: Project["files"]): Plugin {
  const like = filesLike(Object.keys(files).filter(isCode));
  return {
    name: "project",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./ }, ({ path, importer, kind }) => {
        const found = kind === "entry-point" ? like(path)[0] : resolveImport(importer, path, like);
        return found === undefined
          ? { errors: [{ text: whyMissing(path) }] }
          : { path: found, namespace: FILES };
      });
      onLoad({ filter: /./, namespace: FILES }, ({ path }) => ({
        contents: files[path],
        loader: /\.json$/i.test(path) ? "json" : /ts$/i.test(path) ? "ts" : "js",
      }));
    },
  };
}

function whyMissing(path: string): string {
  return path.startsWith(".")
    ? `there is no file "${path}"`
    : `the playground has no package "${path}". It has ringleader, immer and ts-pattern`;
}

whenConnected((port) => new Channel(port, methods));
