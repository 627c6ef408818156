// One student's files in a platform's download, where the same file may have been handed in more than once.
import { foldCase } from "../../../platform/sandbox/resolve-import.ts";
import { CodeIndex } from "./entry-files.ts";
import type { Item } from "./item.ts";

/** An item under the student's own name for it. */
export interface Upload extends Item {
  /** Larger for a later one. 0 where the platform does not say. */
  readonly order: number;
}

const nameOf = ({ path }: Item) => path.split("/")[0];

/** Canvas saves a second upload of `ring.ts` as `ring-1.ts`, while the imports still say `./ring.ts`. */
export const unnumbered = (path: string) => path.replace(/^([^/]+)-\d+(\.\w+)$/, "$1$2");

/** The latest upload of each file, under the name by which it is imported or is the entry. */
export function latestUploads(
  uploads: readonly Upload[],
  entryName?: string,
): { items: Upload[]; replaced: string[] } {
  const isNamed = (path: string) =>
    path === entryName ||
    uploads.some(({ text }) => text && foldCase(text).includes(foldCase(`./${path.replace(/\.\w+$/, "")}`)));
  const orders = new Map<string, number>();
  const names = new Set(uploads.map(nameOf));
  // Without a part.ts, part-1.ts and part-2.ts are two files.
  const files = new Map(
    [...names].map((name) => [name, names.has(unnumbered(name)) && !isNamed(name) ? unnumbered(name) : name]),
  );
  const fileOf = (upload: Upload) => files.get(nameOf(upload)) as string;
  for (const upload of uploads)
    orders.set(fileOf(upload), Math.max(upload.order, orders.get(fileOf(upload)) ?? 0));
  const isLatest = (upload: Upload) => upload.order === orders.get(fileOf(upload));
  const latest = uploads.filter(isLatest);
  const items = latest.map((item) => {
    const path = unnumbered(item.path);
    if (path === item.path || isNamed(item.path) || !isNamed(path)) return item;
    return latest.some((other) => other !== item && unnumbered(other.path) === path)
      ? item
      : { ...item, path };
  });
  const replaced = uploads.filter((upload) => upload.path !== "" && !isLatest(upload)).map(fileOf);
  return { items, replaced: [...new Set(replaced)] };
}

/** Where uploads come in dated attempts: the entry files that a later attempt has another in place of. */
export function supersededEntries(uploads: readonly Upload[]): Upload[] {
  const entries = new CodeIndex(uploads).automata() as Upload[];
  const latest = Math.max(...entries.map(({ order }) => order));
  return entries.filter(({ order }) => order > 0 && order < latest);
}
