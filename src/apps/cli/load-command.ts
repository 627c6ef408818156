import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

/** Runs the bundle of `command.ts`. The build has saved V8's compiled code for it, which any other Node ignores. */
export function loadCommand(folder: string): Script {
  const [filename, cache] = [join(folder, "command.js"), join(folder, "command.cache")];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
  script.runInThisContext()(createRequire(filename), filename);
  return script;
}
