import { statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Plugin } from "esbuild";
import { quietly } from "../model/base/errors.ts";
import { BUNDLING } from "./bundle.ts";
import { esbuild } from "./esbuild.ts";
import { PROVIDED } from "./provided.ts";

const POLL_MILLISECONDS = 150;
const ENDINGS = ["", ".ts", ".js", ".json", "/index.ts", "/index.js"];

/**
 * Some files as they are now. They are looked at by path, not through the system's notifications, which lose a file
 * that is replaced by renaming and never come on some shared folders.
 */
export class WatchedFiles {
  private readonly stamps = new Map<string, string>();

  private constructor(private readonly find: () => readonly string[]) {}

  /**
   * The modules with all that they import, even where they do not compile or an import is still missing. `find` gives
   * further files at each look, so that a new one is noticed.
   */
  static async of(
    modules: readonly string[],
    others: readonly string[],
    find = (): readonly string[] => [],
  ): Promise<WatchedFiles> {
    const files = new WatchedFiles(find);
    for (const path of [...modules, ...others, ...find()]) files.add(resolve(path));
    const noting: Plugin = {
      name: "noting",
      setup({ onResolve, onLoad }) {
        onResolve({ filter: PROVIDED }, () => ({ external: true }));
        onResolve({ filter: /^[./]/ }, ({ path, resolveDir }) => {
          const stem = resolve(resolveDir, path);
          for (const file of [...ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, "ts")])
            files.add(file);
          return undefined;
        });
        onLoad({ filter: /./ }, ({ path }) => void files.add(path));
      },
    };
    // The check itself reports what does not compile.
    await Promise.allSettled(
      modules.map((path) =>
        esbuild().build({ ...BUNDLING, entryPoints: [resolve(path)], plugins: [noting] }),
      ),
    );
    return files;
  }

  /** Waits for a save, and gives the files that it changed. It gives up once `stop` is aborted. */
  async nextSave(stop?: AbortSignal): Promise<string[]> {
    const saved = new Set<string>();
    while (!stop?.aborted) {
      await sleep(POLL_MILLISECONDS);
      const changed = this.changed();
      // An editor may save in several steps, so this waits for a look that finds nothing new.
      if (changed.length === 0 && saved.size > 0) break;
      for (const path of changed) saved.add(path);
    }
    return [...saved];
  }

  /** The files that have changed since the last call. */
  private changed(): string[] {
    for (const path of this.find()) if (!this.stamps.has(path)) this.stamps.set(path, "");
    return [...this.stamps].flatMap(([path, before]) => {
      const now = stampOf(path);
      this.stamps.set(path, now);
      return now === before ? [] : [path];
    });
  }

  private add(path: string): void {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
  }
}

function stampOf(path: string): string {
  const stats = quietly(() => statSync(path));
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}
