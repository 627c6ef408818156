// Makes dist/apps/playground/assets. They ship ready made, so the editor and the compilers are not installed with the package.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { build } from "esbuild";

const FROM = "src/apps/playground/browser";
const TO = "dist/apps/playground/assets";
const CACHE = "node_modules/.cache/ringleader";

/** The files that need Node, and what stands in for each in the engine's worker. */
const STAND_INS = {
  "src/platform/console-to-stderr.ts": "console.ts",
  "src/platform/load-module.ts": "load-module.ts",
  "src/platform/node-host.ts": "host.ts",
  "src/platform/sandbox/toolchain.ts": "toolchain.ts",
  "@jitl/quickjs-wasmfile-release-sync": "quickjs-variant.ts",
};

const read = (path) => readFileSync(path, "utf8");
const compress = promisify(gzip);
const packages = new Set(["node_modules/typescript-6"]);

export async function buildPlayground() {
  mkdirSync(TO, { recursive: true });
  const assets = {
    "app.js": bundle("app/main.tsx"),
    "app.css": bundle("app/style.css"),
    "sandbox.js": bundle("sandbox.ts"),
    "picker.js": bundle("picker.ts"),
    "picker.css": bundle("picker.css"),
    "engine.gz": engine().then(compress),
    "compiler.gz": bundle("compiler/main.ts").then(compress),
    "language.gz": language(),
    "esbuild.gz": cached("esbuild-wasm", () =>
      compress(readFileSync("node_modules/esbuild-wasm/esbuild.wasm")),
    ),
  };
  await Promise.all(
    Object.entries(assets).map(async ([name, made]) => writeFileSync(join(TO, name), await made)),
  );
  writeFileSync(join(TO, "notices.txt"), [...packages].sort().map(notice).join("\n\n"));
}

async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`./${FROM}/${entry}`],
    bundle: true,
    write: false,
    minify: true,
    metafile: true,
    target: "es2022",
    legalComments: "none",
    // Without it, immer's errors are bare numbers.
    define: { "process.env.NODE_ENV": '"development"', "import.meta.url": '""' },
    ...options,
  });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    if (folder && existsSync(join(folder, "package.json"))) packages.add(folder);
  }
  return outputFiles[0].text;
}

async function engine() {
  const { guestRuntime } = await import("../dist/platform/sandbox/toolchain.js");
  const wasm = readFileSync("node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm");
  const guest = {
    GUEST_RUNTIMES: await Promise.all([false, true].map(guestRuntime)),
    QUICKJS: wasm.toString("base64"),
  };
  return bundle("engine/main.ts", { plugins: [standIns(), generated(guest)] });
}

/** Two gzip members would not unpack in a browser, so only the minifying of TypeScript is saved from build to build. */
async function language() {
  const compiler = await cached("typescript-6", () =>
    bundle("../../../../node_modules/typescript-6/lib/typescript.js", {
      globalName: "typescript",
      packages: "external",
    }),
  );
  const global = {
    name: "typescript",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^typescript-6$/ }, ({ path }) => ({ path, namespace: "global" }));
      onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "export default typescript" }));
    },
  };
  const own = await bundle("language.ts", { plugins: [global, generated({ TYPINGS: typings() })] });
  return compress(`${compiler}\n${own}`);
}

/** The declaration files that users' code can reach. */
function typings() {
  const files = new Set([
    "dist/model/api.d.ts",
    "node_modules/immer/dist/immer.d.ts",
    "node_modules/ts-pattern/dist/index.d.ts",
    "node_modules/typescript-6/lib/lib.es2023.d.ts",
  ]);
  for (const file of files) {
    const add = (path) =>
      existsSync(join(dirname(file), path)) && files.add(posix.join(posix.dirname(file), path));
    for (const [, name] of read(file).matchAll(/<reference lib="(.+?)"/g)) add(`lib.${name}.d.ts`);
    for (const [, path] of read(file).matchAll(/(?:from |import\()["'](\..+?)(?:\.[jt]s)?["']/g))
      add(`${path}.d.ts`);
  }
  return Object.fromEntries([...files].map((file) => [`/types/${file}`, read(file)]));
}

function standIns() {
  const byPath = new Map(
    Object.entries(STAND_INS).map(([from, to]) => [from.startsWith("src/") ? resolve(from) : from, to]),
  );
  return {
    name: "stand-ins",
    setup({ onResolve }) {
      onResolve({ filter: /(^@jitl\/|\.ts$)/ }, ({ path, resolveDir }) => {
        const standIn = byPath.get(path) ?? byPath.get(resolve(resolveDir, path));
        return standIn && { path: resolve(FROM, "engine", standIn) };
      });
    },
  };
}

function generated(exported) {
  return {
    name: "generated",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^playground:/ }, ({ path }) => ({ path, namespace: "generated" }));
      onLoad({ filter: /./, namespace: "generated" }, () => ({
        contents: JSON.stringify(exported),
        loader: "json",
      }));
    },
  };
}

/** For what depends only on a package's version, and takes seconds to make. */
async function cached(name, make) {
  const file = join(CACHE, `${name}-${JSON.parse(read(`node_modules/${name}/package.json`)).version}`);
  if (!existsSync(file)) {
    const made = await make();
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(file, made);
  }
  return readFileSync(file);
}

export function notice(folder) {
  const { name, version, license } = JSON.parse(read(join(folder, "package.json")));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? read(join(folder, file)) : ""}`;
}
