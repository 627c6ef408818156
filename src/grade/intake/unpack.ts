import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Entry, ZipFile } from "yauzl";
import { Mistake } from "../../base/errors.ts";
import { MAX_FILE_BYTES, sourceText } from "../../sandbox/read-sources.ts";
import { Allowance, type Item, isClutter, isImportable, isZip, megabytes, withoutReports } from "./item.ts";

const OUTER = { zipBytes: 2e9, entries: 100_000, bytes: 1e9 };
/** A zip inside has an allowance of its own, so that one student's cannot spend the class's. */
const INNER = { zipBytes: 100e6, entries: 20_000, bytes: 20e6 };
const MAX_DEPTH = 3;

const ZIP_OPTIONS = { autoClose: false, decodeStrings: false };
const UTF8_FLAG = 0x800;
const LINK = "is a link, which is not followed";

/** A file that has been found, and not yet read. */
interface Listed extends Item {
  readonly size?: number;
  readonly read?: () => Buffer | Promise<Buffer>;
}

/** All that is in a folder or zip, in order of name. Nothing is written to the disk. */
export async function unpack(path: string): Promise<Item[]> {
  const allowance = new Allowance(OUTER.entries, OUTER.bytes);
  try {
    const stats = statSync(path);
    if (!stats.isDirectory() && stats.size > OUTER.zipBytes)
      throw new Mistake(`is over ${megabytes(OUTER.zipBytes)}`);
    const items = stats.isDirectory()
      ? await readAll([...listFolder(path, "", allowance)], allowance, 0)
      : await readZip(path, allowance, 0);
    const { compare } = new Intl.Collator("en", { numeric: true });
    return withoutReports(items).sort((a, b) => compare(a.path, b.path));
  } catch (error) {
    throw new Mistake(`${path} ${reason(error)}`);
  }
}

function* listFolder(folder: string, prefix: string, allowance: Allowance): Generator<Listed> {
  let found: Dirent[];
  try {
    found = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (prefix === "") throw error;
    return yield { path: prefix, problem: reason(error) };
  }
  allowance.spend(found.length, 0);
  for (const each of found.filter(({ name }) => !isClutter(name))) {
    const [path, file] = [prefix + each.name.normalize(), join(folder, each.name)];
    if (each.isDirectory()) {
      yield { path: `${path}/` };
      yield* listFolder(file, `${path}/`, allowance);
    } else if (each.isFile()) {
      yield {
        path,
        file,
        size: statSync(file, { throwIfNoEntry: false })?.size,
        read: () => readFileSync(file),
      };
    } else yield { path, problem: each.isSymbolicLink() ? LINK : "is not an ordinary file" };
  }
}

async function readZip(source: string | Buffer, allowance: Allowance, depth: number): Promise<Item[]> {
  const yauzl = await import("yauzl");
  const zip = await (typeof source === "string"
    ? yauzl.openPromise(source, ZIP_OPTIONS)
    : yauzl.fromBufferPromise(source, ZIP_OPTIONS));
  try {
    allowance.spend(zip.entryCount, 0);
    const listed: Listed[] = [];
    for await (const entry of zip.eachEntry()) {
      // macOS writes names in UTF-8 without saying so.
      const name = yauzl.getFileNameLowLevel(UTF8_FLAG, entry.fileNameRaw, entry.extraFields, false);
      listed.push(listEntry(zip, entry, name.normalize()));
    }
    return await readAll(
      listed.filter(({ path }) => path !== ""),
      allowance,
      depth,
    );
  } finally {
    zip.close();
  }
}

function listEntry(zip: ZipFile, entry: Entry, name: string): Listed {
  const parts = name.split("/").filter((part) => part !== "" && part !== ".");
  if (parts.includes(".."))
    return { path: parts.filter((part) => part !== "..").join("/"), problem: 'has ".." in its path' };
  // The folder around clutter stays, since it may be all that a student handed in.
  const clutter = parts.findIndex(isClutter);
  if (clutter >= 0 || name.endsWith("/"))
    return { path: (clutter < 0 ? parts : parts.slice(0, clutter)).map((part) => `${part}/`).join("") };
  const path = parts.join("/");
  const fileType = (entry.externalFileAttributes >>> 16) & 0o170000;
  if (fileType === 0o120000) return { path, problem: LINK };
  if (entry.isEncrypted()) return { path, problem: "needs a password" };
  // yauzl fails a stream that is longer than its entry says.
  return {
    path,
    size: entry.uncompressedSize,
    read: async () => buffer(await zip.openReadStreamPromise(entry)),
  };
}

async function readAll(listed: readonly Listed[], allowance: Allowance, depth: number): Promise<Item[]> {
  const limitOf = (path: string) => (isZip(path) ? INNER.zipBytes : isImportable(path) ? MAX_FILE_BYTES : 0);
  // Paid for at once, so that a refusal comes before any work.
  for (const { path, size = 0 } of listed) allowance.spend(0, size <= limitOf(path) ? size : 0);
  const items: Item[][] = [];
  for (const { read, size = 0, ...item } of listed) {
    const limit = limitOf(item.path);
    let inside: Item[] = [];
    try {
      if (read === undefined || limit === 0) items.push([item]);
      else if (size > limit) throw new Mistake(`is over ${megabytes(limit)}`);
      else if (!isZip(item.path)) items.push([{ ...item, text: sourceText(await read()) }]);
      else if (depth === MAX_DEPTH) throw new Mistake(`is a zip nested over ${MAX_DEPTH} deep`);
      else {
        const own = depth === 0 ? new Allowance(INNER.entries, INNER.bytes) : allowance;
        inside = [{ path: "" }, ...(await readZip(await read(), own, depth + 1))];
      }
    } catch (error) {
      items.push([{ path: item.path + (isZip(item.path) ? "/" : ""), problem: reason(error) }]);
    }
    for (const { text = "" } of depth === 0 ? inside : []) allowance.spend(0, text.length);
    items.push(inside.map((each) => ({ ...each, path: `${item.path}/${each.path}` })));
  }
  return items.flat();
}

function reason(error: unknown): string {
  if (error instanceof Mistake) return error.message;
  // The system's own message has this machine's paths, and a student may read this one.
  const { syscall, code, message } = error as NodeJS.ErrnoException;
  return `cannot be read: ${syscall ? code : message}`;
}
