import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { bundledAssignments, type LoadedAssignment } from "../../platform/load-assignment.ts";
import { PACKAGE_ROOT } from "../../platform/package-root.ts";
import { unfinishedResults } from "./report/platform-results.ts";

const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");

const NEVER_RUN = /\.(map|d\.[cm]?ts)$/;

/** The scripts, the assignment, and this package with its dependencies as installed, so that grades match ours. */
export async function autograderZip({ source, code }: LoadedAssignment, entry?: string): Promise<Buffer> {
  const zip = new ZipFile();
  const script = (name: string, text: string) => zip.addBuffer(Buffer.from(text), name, { mode: 0o100755 });
  const isBundled = bundledAssignments().includes(source);
  script("setup.sh", setupScript(esbuild.version));
  script("run_autograder", runScript(isBundled ? source : "source/assignment.js", entry));
  if (!isBundled) zip.addBuffer(Buffer.from(await withImports(code.file)), "assignment.js");

  for (const name of ["package.json", "LICENSE", "dist", "specs"])
    add(zip, join(PACKAGE_ROOT, name), `ringleader/${name}`);
  addDependencies(zip, [realpathSync(PACKAGE_ROOT)], "ringleader");
  zip.end();
  return buffer(zip.outputStream);
}

/** The instructor's file is trusted, so it may be bundled. */
async function withImports(file: string): Promise<string> {
  const { outputFiles } = await esbuild.build({
    entryPoints: [file],
    absWorkingDir: dirname(file),
    write: false,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: ["ringleader", "immer", "ts-pattern"],
    tsconfigRaw: {},
  });
  return outputFiles[0].text;
}

function add(zip: ZipFile, path: string, name: string): void {
  const stats = statSync(path);
  if (stats.isDirectory()) {
    for (const each of readdirSync(path))
      if (each !== "node_modules" && `${name}/${each}` !== "ringleader/dist/apps/playground")
        add(zip, join(path, each), `${name}/${each}`);
  } else if (!NEVER_RUN.test(name)) zip.addBuffer(readFileSync(path), name, { mode: stats.mode });
}

/** Each package goes inside the one that needs it, so that two versions never meet. `chain` ends with that one. */
function addDependencies(zip: ZipFile, chain: readonly string[], name: string): void {
  const manifest = join(chain[chain.length - 1], "package.json");
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifest, "utf8"));
  for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const places = createRequire(manifest).resolve.paths(`${dependency}/package.json`) ?? [];
    const found = places.map((place) => join(place, dependency)).find((place) => existsSync(place));
    const folder = found && realpathSync(found);
    // What is not installed is another system's optional binary.
    if (folder === undefined || chain.includes(folder)) continue;
    add(zip, folder, `${name}/node_modules/${dependency}`);
    addDependencies(zip, [...chain, folder], `${name}/node_modules/${dependency}`);
  }
}

/** Gradescope runs this once, as root and with a network, to build its image. */
export function setupScript(esbuildVersion: string): string {
  return `#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
export PATH="$PWD/node/bin:$PATH"

# Gradescope's images are Ubuntu, Fedora or Rocky, and their own Node may be as old as version 12.
if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
  if command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates curl
  else
    # By path, since the package named curl clashes with Rocky's curl-minimal.
    "$(command -v dnf || command -v yum)" install -y ca-certificates libstdc++ /usr/bin/{curl,find,gzip,tar}
  fi
  releases=https://nodejs.org/dist/latest-v24.x
  arch=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  checksum=$(curl -fsSL --retry 3 "$releases/SHASUMS256.txt" | grep "linux-$arch.tar.gz$")
  archive=\${checksum##* }
  curl -fsSL --retry 3 -o "$archive" "$releases/$archive"
  echo "$checksum" | sha256sum --check
  mkdir -p node
  tar -xzf "$archive" -C node --strip-components=1
  rm "$archive"
fi

# esbuild has a binary for each system, and the zip has that of the computer that made it.
find ringleader -path '*/bin/esbuild' -exec chmod +x {} +
if ! (cd ringleader && node -e 'require("esbuild").transformSync("")' 2>/dev/null); then
  npm install --prefix . --no-save "@esbuild/linux-$(node -p process.arch)@${esbuildVersion}"
  (cd ringleader && node -e 'require("esbuild").transformSync("")')
fi
`;
}

/** Gradescope copies this from `source` to the folder above, and runs it for each submission. */
export function runScript(assignment: string, entry?: string): string {
  const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  return `#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..
export PATH="$PWD/source/node/bin:$PATH"

# This stands even if Node cannot start.
mkdir -p results
cat > results/results.json <<'END'
${unfinishedResults("gradescope")}END

exec node source/ringleader/dist/cli/main.js grade ${quoted(assignment)} submission \\
  --format gradescope --out results${entry ? ` --entry ${quoted(entry)}` : ""}
`;
}
