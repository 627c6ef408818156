import { statSync } from "node:fs";

/** In bytes. Nothing where the path leads to no file, for whatever reason. */
export function fileSize(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}
