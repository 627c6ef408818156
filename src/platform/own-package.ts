// This package as it is installed: what identifies its build, and the files that make a working copy of it.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { VERSION } from "./manifest.ts";
import { hashOf } from "./outline.ts";
import { inBuild, PACKAGE_ROOT } from "./package-root.ts";

/** A copy serves no playground. Of the libraries, an editor needs only the types of those that a student may import. */
const LEFT_OUT = /^dist\/apps\/playground$|\.map$|^node_modules\/(?!immer\/|ts-pattern\/).*\.[cm]?ts$/;

export const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export const dependencyManifests = () => dependenciesOf(PACKAGE_ROOT).map(([, folder]) => manifestIn(folder));

let engine: string | undefined;

/** The version with a hash of the build, since two checkouts of one version may search differently. */
export function engineVersion(): string {
  if (engine !== undefined) return engine;
  const files = readdirSync(inBuild(), { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => name.endsWith(".js") && !name.startsWith("cli/"));
  engine = `${VERSION}+${hashOf(files.sort().map((name) => readFileSync(inBuild(name), "utf8"))).slice(0, 12)}`;
  return engine;
}

/** The build, its dependencies and the `extra` paths: each file's place in the copy, and where it is now. */
export function packageFiles(extra: readonly string[] = []): Map<string, string> {
  const files = new Map<string, string>();
  const add = (path: string, name: string) => {
    if (LEFT_OUT.test(name)) return;
    if (!statSync(path).isDirectory()) return void files.set(name, path);
    for (const each of readdirSync(path))
      if (each !== "node_modules") add(join(path, each), `${name}/${each}`);
  };
  for (const name of ["LICENSE", ...extra]) add(join(PACKAGE_ROOT, name), name);
  add(inBuild(), "dist");
  const placed = new Map<string, string>();
  // `lookups` are the places from which Node resolves a package's imports in the copy, the nearest first.
  const queue = [{ folder: realpathSync(PACKAGE_ROOT), lookups: [""] }];
  for (const { folder, lookups } of queue) {
    for (const [name, found] of dependenciesOf(folder)) {
      const top = `node_modules/${name}`;
      const resolved = lookups.map((place) => placed.get(place + top)).find(Boolean);
      if (resolved === found) continue;
      // A package goes to the top, unless another version is in the way. Then it goes inside the one that needs it.
      const around = resolved ? lookups : [""];
      placed.set(around[0] + top, found);
      add(found, around[0] + top);
      queue.push({ folder: found, lookups: [`${around[0]}${top}/`, ...around] });
    }
  }
  return files;
}

/** A dependency that is not installed is another system's optional binary, and is left out. */
function dependenciesOf(folder: string): [name: string, folder: string][] {
  const { dependencies, optionalDependencies } = manifestIn(folder);
  const { resolve } = createRequire(join(folder, "package.json"));
  return Object.keys({ ...dependencies, ...optionalDependencies }).flatMap((name): [string, string][] => {
    const places = resolve.paths(`${name}/package.json`) ?? [];
    const found = places.map((place) => join(place, name)).find(existsSync);
    return found ? [[name, realpathSync(found)]] : [];
  });
}
