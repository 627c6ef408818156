import { execFileSync, execSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildPlayground, notice } from "./build-playground.js";
import { hashOfInputs, markBuilt } from "./freshness.js";

/** Packages that are large, optional or have files of their own. Few commands need them, and each can be required. */
const APART = [
  ...["esbuild", "bullmq", "ioredis", "zod", "fast-check", "yauzl", "yazl", "csv-parse", "csv-stringify"],
  ...["@xmldom/xmldom", "@jitl/*", "quickjs-emscripten-core"],
];

// This is taken first, so that a file saved during the build leaves it stale.
const inputs = hashOfInputs();
rmSync("dist", { recursive: true, force: true });
execSync("node scripts/tsc.js tsconfig.build.json", { stdio: "inherit" });
// Copied as source: it is bundled when a page is made, so the source and the build give the same page.
cpSync("src/report/viewer/browser", "dist/report/viewer/browser", {
  recursive: true,
  filter: (path) => !path.endsWith("tsconfig.json"),
});

// The command and its threads are bundled, since loading a hundred modules one by one takes as long as a small check.
const bundled = { bundle: true, format: "esm", platform: "node", target: "node20", packages: "external" };
await buildCommand();
await build({ ...bundled, entryPoints: ["src/platform/thread.ts"], outdir: "dist/platform" });
await build({ ...bundled, entryPoints: ["src/apps/course/marking/thread.ts"], outdir: "dist/course" });
chmodSync("dist/cli/main.js", 0o755);
await buildPlayground();
markBuilt(inputs);

/** One CommonJS script with most of its packages, which V8 can load ready compiled. */
async function buildCommand() {
  const script = { ...bundled, format: "cjs", outdir: "dist/cli", entryNames: "[name]" };
  rmSync("dist/apps/cli", { recursive: true });
  await build({
    ...script,
    entryPoints: ["src/apps/cli/main.ts", "src/apps/cli/load-command.ts", "src/platform/import-url.ts"],
  });
  writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
  const { metafile } = await build({
    ...script,
    metafile: true,
    minifyWhitespace: true,
    lineLimit: 200,
    entryPoints: ["src/apps/cli/command.ts"],
    packages: "bundle",
    external: APART,
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__url" },
    banner: {
      js: '(function (require, __filename) { "use strict"; const __url = require("node:url").pathToFileURL(__filename).href;',
    },
    footer: { js: "})" },
    plugins: [keptApart(["immer", "ts-pattern"])],
  });
  // One character beyond ASCII would double the size of the source in V8. esbuild leaves those in regular expressions.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(
    "dist/cli/command.js",
    readFileSync("dist/cli/command.js", "utf8").replace(/[^\0-~]/g, escaped),
  );
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@.*?\/)?[^/]+/)?.[0] ?? [],
  );
  writeFileSync("dist/cli/notices.txt", [...new Set(folders)].sort().map(notice).join("\n\n"));
  // V8 compiles a function when it is first called, so the cache is taken after a small check.
  const warmUp = `const script = require("./dist/cli/load-command.js").loadCommand(path.resolve("dist/cli"));
    process.on("exit", () => fs.writeFileSync("dist/cli/command.cache", script.createCachedData()));`;
  const check = ["check", "lcr", "floodmax", "ricart-agrawala", "--max-nodes", "3"];
  execFileSync(process.execPath, ["-e", warmUp, ...check], { stdio: ["ignore", "ignore", "inherit"] });
}

/** Users' code gets these packages too. They stay in files of their own, so that it is plain whose a function is. */
function keptApart(packages) {
  return {
    name: "kept apart",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /import-url\.ts$/ }, () => ({ path: "./import-url.js", external: true }));
      onResolve({ filter: new RegExp(`^(${packages.join("|")})$`) }, ({ path, namespace }) =>
        namespace === "apart" ? { path, external: true } : { path, namespace: "apart" },
      );
      onLoad({ filter: /./, namespace: "apart" }, async ({ path }) => ({
        contents: `export const { ${Object.keys(await import(path))} } = require("${path}");`,
      }));
    },
  };
}
