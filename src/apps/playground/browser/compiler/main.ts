// The worker that turns files into code, with the command's compiler and settings. It runs none of it.

import type { BuildFailure, Plugin, TransformFailure, TransformOptions } from "esbuild";
import * as esbuild from "esbuild-wasm";
import type { Compiled } from "../../../../platform/load-module.ts";
import { PROVIDED, provide } from "../../../../platform/provided.ts";
import { filesLike, resolveImport } from "../../../../platform/sandbox/resolve-import.ts";
import { onlyForTests, testOnlyImport } from "../../../../platform/test-only.ts";
import { instrument } from "../../../../usercode/instrument.ts";
import { Syntax } from "../../../../usercode/syntax.ts";
import { isCode, type Project } from "../../project.ts";
import { Channel, whenConnected } from "../channel.ts";
import { unpack } from "../unpack.ts";

const FILES = "project";

const methods = {
  async start(wasm: string): Promise<void> {
    await esbuild.initialize({ wasmModule: await WebAssembly.compile(await unpack(wasm)), worker: false });
  },

  async compile(files: Project["files"], file: string): Promise<Compiled> {
    const packages: string[] = [];
    try {
      const { outputFiles } = await esbuild.build({
        entryPoints: [file],
        outfile: "bundle.js",
        write: false,
        bundle: true,
        format: "esm",
        platform: "node",
        target: "node20",
        sourcemap: "external",
        sourcesContent: false,
        tsconfigRaw: {},
        plugins: [reading(files, packages)],
        logLevel: "silent",
      });
      const text = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
      const map = text(".js.map").replaceAll(`"${FILES}:`, '"');
      return {
        file,
        code: instrument(new Syntax(text(".js")), { ticks: true, probes: true }),
        map,
        packages,
      };
    } catch (failure) {
      const [first] = (failure as BuildFailure).errors ?? [];
      if (first === undefined) throw failure;
      const { location, text } = first;
      const where = location ? `${location.file}:${location.line}:${location.column + 1}` : file;
      throw new Error(`${where}: ${testOnlyImport(text) ?? text}`.replace(/(^|")(project|provided):/g, "$1"));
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

function reading(files: Project["files"], packages: string[]): Plugin {
  const like = filesLike(Object.keys(files).filter(isCode));
  return {
    name: "project",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: PROVIDED }, ({ path }) => ({ path, namespace: "provided" }));
      onResolve({ filter: /./ }, ({ path, importer, kind }) => {
        const found = kind === "entry-point" ? like(path)[0] : resolveImport(importer, path, like);
        return found === undefined
          ? { errors: [{ text: whyMissing(path) }] }
          : { path: found, namespace: FILES };
      });
      onLoad({ filter: /./, namespace: "provided" }, async ({ path }) => {
        packages.push(path);
        return { contents: await provide(path) };
      });
      onLoad({ filter: /./, namespace: FILES }, ({ path }) => ({
        contents: files[path],
        loader: /\.json$/i.test(path) ? "json" : /ts$/i.test(path) ? "ts" : "js",
      }));
    },
  };
}

function whyMissing(path: string): string {
  if (path === "ringleader/vitest") return onlyForTests(`"${path}"`);
  return path.startsWith(".")
    ? `there is no file "${path}"`
    : `the playground has no package "${path}". It has ringleader, immer and ts-pattern`;
}

whenConnected((port) => new Channel(port, methods));
