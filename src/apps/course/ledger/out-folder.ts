// Writing into a folder that people and other runs use too.

import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { dirname, extname, join, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { quietly, UserError } from "../../../model/base/errors.ts";
import { writeAtomically } from "../../../platform/files.ts";
import { MANIFEST } from "../intake/item.ts";
import { hashOf } from "./ledger.ts";

/** A folder in which only files that we wrote, and that nobody has edited since, are replaced or removed. */
export class OutFolder {
  readonly realRoot: string;
  /** A hash is listed before its file is written, so that a kill in between leaves no file that looks edited. */
  private readonly hashes = new Map<string, Set<string>>();
  private readonly manifest: string;

  /** The folder must exist. Nothing is written yet. */
  constructor(readonly root: string) {
    this.manifest = join(root, MANIFEST);
    try {
      this.realRoot = realpathSync(root);
      const known = existsSync(this.manifest) ? readFileSync(this.manifest, "utf8") : "";
      for (const [, hash, path] of known.matchAll(/^(\w{64}) (.+)$/gm)) this.remember(path, hash);
    } catch (error) {
      throw new UserError(`${root} cannot be read: ${(error as Error).message}`);
    }
  }

  /** `path` is relative, with `/`. Returns the file, which is numbered if the name is taken or is in `avoid`. */
  write(path: string, text: string, { avoid = [] as readonly string[], flush = false } = {}): string {
    const [own, hash] = [this.free(path, avoid), hashOf(text)];
    const file = join(this.root, own);
    // The entry starts a line of its own, even after one that a full disk cut short.
    appendFileSync(this.manifest, `\n${hash} ${own}`);
    this.remember(own, hash);
    writeAtomically(file, text, { flush });
    this.hashes.set(own, new Set([hash]));
    return file;
  }

  /** The path, or else the first numbered one like it, where there is either nothing or a file of ours. */
  free(path: string, avoid: readonly string[] = []): string {
    const ending = extname(path);
    for (let copy = 1; ; copy++) {
      const candidate = copy === 1 ? path : `${path.slice(0, path.length - ending.length)}-${copy}${ending}`;
      if (avoid.includes(candidate)) continue;
      if (!lstatSync(join(this.root, candidate), { throwIfNoEntry: false }) || this.isOurs(candidate))
        return candidate;
    }
  }

  /** The files in the folder itself that have this name, or a numbered one like it. */
  copiesOf(name: string): string[] {
    return readdirSync(this.root)
      .filter((each) => each.replace(/-\d+(?=\.\w+$)/, "") === name)
      .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  }

  /** Removes what an earlier run wrote under a folder, but for the files to `keep`. */
  clear(folder: string, keep: (path: string) => boolean = () => false): void {
    const isEmpty = (path: string) => readdirSync(join(this.root, path)).length === 0;
    for (const path of this.hashes.keys()) {
      const isInside = path.startsWith(`${folder}/`) && posix.normalize(path) === path;
      if (!isInside || keep(path) || !this.isOurs(path)) continue;
      rmSync(join(this.root, path));
      for (let up = dirname(path); up !== "." && isEmpty(up); up = dirname(up))
        rmdirSync(join(this.root, up));
    }
  }

  /** Drops the hashes of what has been replaced or removed. */
  compact(): void {
    const lines = [...this.hashes]
      .filter(([path]) => existsSync(join(this.root, path)))
      .flatMap(([path, hashes]) => {
        const current = hashes.size > 1 ? this.hashAt(path) : undefined;
        return (current && hashes.has(current) ? [current] : [...hashes]).map((hash) => `${hash} ${path}\n`);
      });
    writeAtomically(this.manifest, lines.join(""));
  }

  isOurs(path: string): boolean {
    return this.hashes.get(path)?.has(this.hashAt(path) ?? "") ?? false;
  }

  /** Whether the folder has a file that we wrote under this name or a numbered one, even if it was edited since. */
  hasWritten(name: string): boolean {
    return this.copiesOf(name).some((path) => this.hashes.has(path));
  }

  private hashAt(path: string): string | undefined {
    const file = join(this.root, path);
    // The file may be gone, or another program may have it locked.
    return quietly(() => (lstatSync(file).isFile() ? hashOf(readFileSync(file)) : undefined));
  }

  private remember(path: string, hash: string): void {
    this.hashes.set(path, (this.hashes.get(path) ?? new Set<string>()).add(hash));
  }
}

const LOCK = /^\.ringleader-lock-(?<host>\w+)-(?<pid>\d+)-/;
const HOST = hashOf(hostname()).slice(0, 8);
const HEARTBEAT_MS = 2_000;
const STALE_MS = 60_000;

/**
 * Lets one run at a time write to a folder. Each run makes a file of its own, and goes ahead if it then sees no
 * other's. So a file that a killed run left can be removed without a race.
 */
export class FolderLock {
  private readonly timer = setInterval(() => this.touch(), HEARTBEAT_MS).unref();

  private constructor(private readonly file: string) {}

  /** Waits for its turn. Returns nothing if `signal` ends the wait. */
  static async acquire(
    folder: string,
    signal?: AbortSignal,
    onWait?: () => void,
  ): Promise<FolderLock | undefined> {
    const own = `.ringleader-lock-${HOST}-${process.pid}-${randomUUID()}`;
    for (let tries = 0; tries === 0 || !signal?.aborted; tries++) {
      try {
        mkdirSync(folder, { recursive: true });
        writeFileSync(join(folder, own), "");
        const others = readdirSync(folder).filter((name) => name !== own && LOCK.test(name));
        if (!others.some((name) => isHeld(folder, name))) return new FolderLock(join(folder, own));
        rmSync(join(folder, own));
      } catch (error) {
        throw new UserError(`${folder} cannot be written: ${(error as Error).message}`);
      }
      if (tries === 1) onWait?.();
      // The wait is random, so that two runs that gave way to each other do not do so again.
      await sleep(50 + 200 * Math.random());
    }
    return undefined;
  }

  /** False once another run has taken this one for dead, as after a long suspension. */
  get isHeld(): boolean {
    return existsSync(this.file);
  }

  release(): void {
    clearInterval(this.timer);
    // A lock that cannot be removed goes stale, since its heartbeat has stopped.
    quietly(() => rmSync(this.file));
  }

  private touch(): void {
    // A lock that is gone is noticed by `isHeld`, which is asked before each write.
    quietly(() => utimesSync(this.file, new Date(), new Date()));
  }
}

/** Whether a lock's run is still going. If it is not, the lock is removed. */
function isHeld(folder: string, name: string): boolean {
  const { host, pid } = LOCK.exec(name)?.groups ?? {};
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched < STALE_MS && (host !== HOST || isRunning(Number(pid)))) return true;
  if (touched > 0) rmSync(join(folder, name), { force: true });
  return false;
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
