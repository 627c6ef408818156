// The zip from which Gradescope builds its autograder.

import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { BUNDLING } from "../../platform/bundle.ts";
import { esbuild } from "../../platform/esbuild.ts";
import { bundledAssignments, type LoadedAssignment } from "../../platform/load-assignment.ts";
import { packageFiles } from "../../platform/own-package.ts";
import { unfinishedResults } from "./report/platform-results.ts";

/** The scripts, the assignment, and this package with its dependencies as installed, so that grades match ours. */
export async function autograderZip({ source, code }: LoadedAssignment, entry?: string): Promise<Buffer> {
  const zip = new ZipFile();
  const script = (name: string, text: string) => zip.addBuffer(Buffer.from(text), name, { mode: 0o100755 });
  const isBundled = bundledAssignments().includes(source);
  script("setup.sh", setupScript(esbuild().version));
  script("run_autograder", runScript(isBundled ? source : "source/assignment.js", entry));
  if (!isBundled) zip.addBuffer(Buffer.from(await withImports(code.file)), "assignment.js");
  for (const [name, path] of packageFiles(["package.json", "specs"]))
    if (!/\.d\.[cm]?ts$/.test(name))
      zip.addBuffer(readFileSync(path), `ringleader/${name}`, { mode: statSync(path).mode });
  zip.end();
  return buffer(zip.outputStream);
}

/** The instructor's file is trusted, so it may be bundled. */
async function withImports(file: string): Promise<string> {
  const { outputFiles } = await esbuild().build({
    ...BUNDLING,
    entryPoints: [file],
    absWorkingDir: dirname(file),
    external: ["ringleader", "immer", "ts-pattern"],
  });
  return outputFiles[0].text;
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
function runScript(assignment: string, entry?: string): string {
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
