import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../../model/base/errors.ts";
import { hashOf } from "./identity.ts";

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
      // At random, so that two runs that gave way to each other do not do so again.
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
    try {
      rmSync(this.file);
    } catch {
      // Without its heartbeat, it goes stale.
    }
  }

  private touch(): void {
    try {
      utimesSync(this.file, new Date(), new Date());
    } catch {
      // `isHeld` is asked before each write.
    }
  }
}

/** Removes a lock whose run has ended. */
function isHeld(folder: string, name: string): boolean {
  const { host, pid } = LOCK.exec(name)?.groups ?? {};
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched < STALE_MS && (host !== HOST || isRunning(Number(pid)))) return true;
  if (touched > 0) rmSync(join(folder, name), { force: true });
  return false;
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
