// What the package's own package.json says.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { quietly, UserError } from "../model/base/errors.ts";
import { listed } from "../model/base/words.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

const FILE = join(PACKAGE_ROOT, "package.json");
const { version, peerDependencies } = JSON.parse(readFileSync(FILE, "utf8"));

export const VERSION: string = version;

/** Call this before importing the queue. Its packages are optional, since they are large and few users need them. */
export function requireQueue(): void {
  const missing = ["bullmq", "ioredis"].filter((name) => !quietly(() => createRequire(FILE).resolve(name)));
  if (missing.length === 0) return;
  // The advice has only the major version, since some shells take the ^ of a range for their own.
  const wanted = missing.map((name) => `${name}@${/\d+/.exec(peerDependencies[name])}`);
  throw new UserError(
    `--redis needs ${listed(missing)}, which Ringleader does not install by itself. ` +
      `Where Ringleader is installed, run: npm install ${wanted.join(" ")}`,
  );
}
