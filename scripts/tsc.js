// Runs the compiler on each project given. It is called by its path, since the older TypeScript that the
// playground's editor bundles also installs a `tsc`, and npm links whichever it meets first.
import { spawnSync } from "node:child_process";

for (const project of process.argv.slice(2)) {
  const compiler = ["node_modules/typescript/bin/tsc", "-p", project];
  const { status } = spawnSync(process.execPath, compiler, { stdio: "inherit" });
  if (status !== 0) process.exit(1);
}
