import { execSync } from "node:child_process";
import { chmodSync, cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { buildPlayground } from "./build-playground.js";

rmSync("dist", { recursive: true, force: true });
execSync("node scripts/tsc.js tsconfig.build.json", { stdio: "inherit" });
// Copied as source: it is bundled when a page is made, so the source and the build give the same page.
cpSync("src/viewer/browser", "dist/viewer/browser", {
  recursive: true,
  filter: (path) => !path.endsWith("tsconfig.json"),
});

// The command and its threads are bundled, since loading a hundred modules one by one takes as long as a small check.
const bundled = { bundle: true, format: "esm", platform: "node", target: "node20", packages: "external" };
rmSync("dist/cli", { recursive: true });
await build({
  ...bundled,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/cli",
  splitting: true,
  plugins: [oneEngineChunk(), required(["commander", "picocolors"])],
});
await build({ ...bundled, entryPoints: ["src/node/thread.ts"], outdir: "dist/node" });
await build({ ...bundled, entryPoints: ["src/grade/thread.ts"], outdir: "dist/grade" });
chmodSync("dist/cli/main.js", 0o755);
await buildPlayground();

/**
 * esbuild makes a chunk of each set of modules that the same entries use, which would cut the engine into thirty.
 * So each module that is loaded on demand gets an entry that imports the whole of it.
 */
function oneEngineChunk() {
  return {
    name: "one engine chunk",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
        kind === "dynamic-import"
          ? { path: relative(".", join(resolveDir, path)), namespace: "entry" }
          : undefined,
      );
      onLoad({ filter: /./, namespace: "entry" }, ({ path }) => ({
        contents: `import "./src/api/check.ts"; export * from ${JSON.stringify(`./${path}`)};`,
        resolveDir: ".",
      }));
    },
  };
}

/** To import a CommonJS package, Node scans it for exports, which takes longer than running it. */
function required(packages) {
  return {
    name: "required",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^(${packages.join("|")})$`) }, ({ path }) => ({
        path,
        namespace: "required",
      }));
      onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
        contents: `import { createRequire } from "node:module";
          const loaded = createRequire(import.meta.url)("${path}");
          export default loaded;
          export const { ${Object.keys(createRequire(import.meta.url)(path))} } = loaded;`,
      }));
    },
  };
}
