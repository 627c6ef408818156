// This stands in for src/platform/package-root.ts, so that only a test that uses the build waits for one.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isFresh } from "../../scripts/freshness.js";

export const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));

let isBuilt = false;

/** A path in the build, which is made first if it is stale. */
export function inBuild(path = "") {
  if (!isBuilt) whileLocked(() => isFresh() || build());
  isBuilt = true;
  return join(PACKAGE_ROOT, "dist", path);
}

const build = () =>
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: PACKAGE_ROOT, stdio: "inherit" });

/** The workers of a run have one parent. A lock named after it cannot be left in the way of a later run. */
function whileLocked(work) {
  const lock = join(tmpdir(), `ringleader-build-${process.ppid}`);
  while (!couldMake(lock)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  try {
    work();
  } finally {
    rmdirSync(lock);
  }
}

function couldMake(folder) {
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (error.code === "EEXIST") return false;
    throw error;
  }
}
