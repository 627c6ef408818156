import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { PACKAGE_ROOT } from "../package-root.ts";

/** Optional peer dependencies: they are large, and most users never share a sweep. */
const PACKAGES = ["bullmq", "ioredis"];

/** Call it before importing a module that uses the queue. */
export function requireQueue(): void {
  const manifest = join(PACKAGE_ROOT, "package.json");
  const missing = PACKAGES.filter((name) => {
    try {
      createRequire(manifest).resolve(name);
      return false;
    } catch {
      return true;
    }
  });
  if (missing.length === 0) return;
  const { peerDependencies } = JSON.parse(readFileSync(manifest, "utf8"));
  // Only the major version, since some shells take the ^ of a range for their own.
  const wanted = missing.map((name) => `${name}@${/\d+/.exec(peerDependencies[name])}`);
  throw new UserError(
    `--redis needs ${listed(missing)}, which Ringleader does not install by itself. ` +
      `Where Ringleader is installed, run: npm install ${wanted.join(" ")}`,
  );
}
