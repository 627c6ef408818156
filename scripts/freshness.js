// Says whether dist was made from the files as they are now, so that the tests need not build again.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const STAMP = join(ROOT, "dist/.inputs");

/** npm lists what is installed in the last of these. */
const FILES = ["package.json", "tsconfig.json", "tsconfig.build.json", "node_modules/.package-lock.json"];
const FOLDERS = ["src", "scripts"];

/** Node's version counts too, since the build includes V8's compiled code. */
export function hashOfInputs() {
  const inFolders = FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  const hash = createHash("sha256").update(process.version);
  for (const name of [...FILES, ...inFolders.sort()]) {
    if (!statSync(join(ROOT, name), { throwIfNoEntry: false })?.isFile()) continue;
    const bytes = readFileSync(join(ROOT, name));
    hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest("hex");
}

export const markBuilt = (hash) => writeFileSync(STAMP, hash);

export const isFresh = () => existsSync(STAMP) && readFileSync(STAMP, "utf8") === hashOfInputs();
