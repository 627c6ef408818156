import { createHash } from "node:crypto";
import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, extname, join, posix } from "node:path";
import { Mistake } from "../../base/errors.ts";
import { writeAtomically } from "../../workers/write-atomically.ts";
import { MANIFEST } from "../intake/item.ts";

const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

/** A folder in which only files that we wrote, and that nobody has edited since, are replaced or removed. */
export class OutFolder {
  private readonly hashes = new Map<string, string>();
  private readonly manifest: string;

  constructor(readonly root: string) {
    this.manifest = join(root, MANIFEST);
    try {
      const known = existsSync(this.manifest) ? readFileSync(this.manifest, "utf8") : "";
      for (const [, hash, path] of known.matchAll(/^(\w{64}) (.+)$/gm)) this.hashes.set(path, hash);
      writeAtomically(this.manifest, [...this.hashes].map(([path, hash]) => `${hash} ${path}\n`).join(""));
    } catch (error) {
      throw new Mistake(`${root} cannot be written: ${(error as Error).message}`);
    }
  }

  /** Returns the file, which is numbered if another's has the name. `path` is relative, with `/`. */
  write(path: string, text: string): string {
    const own = this.free(path);
    const file = join(this.root, own);
    writeAtomically(file, text);
    this.hashes.set(own, hashOf(text));
    appendFileSync(this.manifest, `${hashOf(text)} ${own}\n`);
    return file;
  }

  /** The path, or the first numbered one like it, that nothing but a file of ours is in the way of. */
  free(path: string): string {
    const ending = extname(path);
    for (let copy = 1; ; copy++) {
      const candidate = copy === 1 ? path : `${path.slice(0, path.length - ending.length)}-${copy}${ending}`;
      if (!lstatSync(join(this.root, candidate), { throwIfNoEntry: false }) || this.isOurs(candidate))
        return candidate;
    }
  }

  /** Removes what an earlier run wrote under a folder. */
  clear(folder: string): void {
    for (const path of this.hashes.keys()) {
      if (!path.startsWith(`${folder}/`) || posix.normalize(path) !== path || !this.isOurs(path)) continue;
      rmSync(join(this.root, path));
      for (
        let up = dirname(path);
        up !== "." && readdirSync(join(this.root, up)).length === 0;
        up = dirname(up)
      )
        rmdirSync(join(this.root, up));
    }
  }

  private isOurs(path: string): boolean {
    const file = join(this.root, path);
    const isFile = this.hashes.has(path) && lstatSync(file, { throwIfNoEntry: false })?.isFile();
    return isFile === true && this.hashes.get(path) === hashOf(readFileSync(file));
  }
}
