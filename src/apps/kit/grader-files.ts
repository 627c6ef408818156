// This package as a kit carries it: the program and its types, with no specs, docs or examples.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { inBuild, PACKAGE_ROOT } from "../../platform/package-root.ts";

/** Only a sweep on many machines loads these. */
const QUEUE = ["bullmq", "ioredis"];

/** The kit has its playground ready made. Of the libraries, an editor needs only those that a student may import. */
const LEFT_OUT = /^dist\/apps\/playground$|\.map$|^node_modules\/(?!immer\/|ts-pattern\/).*\.[cm]?ts$/;

const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Each file's place in the copy, and where it is now. */
export function graderFiles(): Map<string, string> {
  const files = new Map<string, string>();
  const add = (path: string, name: string) => {
    if (LEFT_OUT.test(name)) return;
    if (!statSync(path).isDirectory()) return void files.set(name, path);
    for (const each of readdirSync(path))
      if (each !== "node_modules") add(join(path, each), `${name}/${each}`);
  };
  add(join(PACKAGE_ROOT, "LICENSE"), "LICENSE");
  add(inBuild(), "dist");
  // A package goes to the top, unless another version of it is there. Then it goes inside the one that needs it.
  const placed = new Map<string, string>();
  const queue = [{ folder: realpathSync(PACKAGE_ROOT), place: "" }];
  for (const { folder, place } of queue) {
    for (const [name, found] of dependenciesOf(folder)) {
      const top = `node_modules/${name}`;
      const own = (placed.get(top) ?? found) === found ? top : `${place}${top}`;
      if (placed.has(own)) continue;
      placed.set(own, found);
      add(found, own);
      queue.push({ folder: found, place: `${own}/` });
    }
  }
  return files;
}

/** What is not installed is another system's optional binary. */
function dependenciesOf(folder: string): [name: string, folder: string][] {
  const { dependencies, optionalDependencies } = manifestIn(folder);
  const { resolve } = createRequire(join(folder, "package.json"));
  return Object.keys({ ...dependencies, ...optionalDependencies })
    .filter((name) => !QUEUE.includes(name))
    .flatMap((name): [string, string][] => {
      const found = (resolve.paths(`${name}/package.json`) ?? [])
        .map((place) => join(place, name))
        .find(existsSync);
      return found ? [[name, realpathSync(found)]] : [];
    });
}

export function graderManifest(): object {
  const { name, version, license, type, exports, dependencies } = manifestIn(PACKAGE_ROOT);
  return { name, version, license, type, exports, dependencies, private: true };
}
