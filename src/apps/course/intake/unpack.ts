// Reads a folder or a zip into memory, within limits, since a student may have made it.

import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { basename, normalize, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  type Entry,
  type ExtraField,
  fromBufferPromise,
  getFileNameLowLevel,
  openPromise,
  type ZipFile,
} from "yauzl";
import { UserError } from "../../../model/base/errors.ts";
import { grouped } from "../../../model/base/words.ts";
import { MAX_FILE_BYTES, sourceText } from "../../../platform/sandbox/read-sources.ts";
import { type Item, isClutter, isImportable, isZip, MANIFEST, megabytes } from "./item.ts";

/** The limits are on one zip's bytes, the entries that are kept, all entries, and the total bytes of code and of zips. */
const OUTER = { zipBytes: 20e9, entries: 100_000, listed: 5e6, code: 1e9, zips: 20e9 };
/** A zip inside has an allowance of its own, so that one student's cannot spend the class's. */
const INNER = { zipBytes: 500e6, entries: 20_000, listed: 500_000, code: 20e6, zips: 500e6 };
const MAX_DEPTH = 3;

const ZIP_OPTIONS = { autoClose: false, decodeStrings: false };
const LINK = "is a link, which is not followed";

/** A file that has been found, and not yet read. */
interface Listed extends Item {
  readonly size?: number;
  readonly read?: () => Buffer | Promise<Buffer>;
}

/** What reading one folder or zip may cost. Its errors are the rest of a sentence about that folder or zip. */
class Allowance {
  // Skipping an entry takes time too, so all are `listed`. Zips hold mostly what is skipped, so they count apart.
  private readonly spent = { entries: 0, listed: 0, code: 0, zips: 0 };

  constructor(private readonly limits: typeof OUTER) {}

  spend(kind: keyof typeof this.spent, amount: number): void {
    const limit = this.limits[kind];
    this.spent[kind] += amount;
    if (this.spent[kind] <= limit) return;
    if (kind === "entries" || kind === "listed") throw new UserError(`has over ${grouped(limit)} entries`);
    throw new UserError(`holds over ${megabytes(limit)} of code and zips`);
  }
}

/** All that is in a folder or zip, in order of name. Nothing is written to the disk. */
export async function unpack(path: string): Promise<Item[]> {
  const allowance = new Allowance(OUTER);
  try {
    const stats = statSync(path);
    if (!stats.isDirectory() && stats.size > OUTER.zipBytes)
      throw new UserError(`is over ${megabytes(OUTER.zipBytes)}`);
    const items = stats.isDirectory()
      ? await readAll([...listFolder(Buffer.from(path), "", allowance)], allowance, 0)
      : await readZip(path, allowance, 0);
    const { compare } = new Intl.Collator("en", { numeric: true });
    return withoutReports(items).sort((a, b) => compare(a.path, b.path));
  } catch (error) {
    throw new UserError(`${path} ${reason(error)}`);
  }
}

/** Some of the files, zips and folders of one download, as `unpack` would give them. */
export async function unpackEach(paths: readonly string[]): Promise<Item[]> {
  const allowance = new Allowance(OUTER);
  const list = (path: string) => [...listEntry(Buffer.from(path), basename(path).normalize(), allowance)];
  return readAll(paths.flatMap(list), allowance, 0);
}

/** Paths are bytes, since unpacking a zip from Windows can leave names that are not UTF-8. */
function* listFolder(folder: Buffer, prefix: string, allowance: Allowance): Generator<Listed> {
  let names: Buffer[];
  try {
    names = readdirSync(folder, "buffer");
  } catch (error) {
    if (prefix === "") throw error;
    return yield { path: prefix, problem: reason(error) };
  }
  for (const raw of names) {
    const name = isUtf8(raw) ? String(raw).normalize() : decodeName(raw).replaceAll("/", "＼");
    if (isClutter(name)) continue;
    allowance.spend("entries", 1);
    yield* listEntry(Buffer.concat([folder, Buffer.from(sep), raw]), prefix + name, allowance);
  }
}

function* listEntry(file: Buffer, path: string, allowance: Allowance): Generator<Listed> {
  let stats: Stats;
  try {
    stats = lstatSync(file);
  } catch (error) {
    return yield { path, problem: reason(error) };
  }
  if (stats.isDirectory()) {
    yield { path: `${path}/` };
    yield* listFolder(file, `${path}/`, allowance);
  } else if (stats.isFile()) {
    const named = isUtf8(file) ? normalize(String(file)) : undefined;
    yield { path, file: named, size: stats.size, read: () => readFileSync(file) };
  } else yield { path, problem: stats.isSymbolicLink() ? LINK : "is not an ordinary file" };
}

async function readZip(source: string | Buffer, allowance: Allowance, depth: number): Promise<Item[]> {
  const zip = await (typeof source === "string"
    ? openPromise(source, ZIP_OPTIONS)
    : fromBufferPromise(source, ZIP_OPTIONS));
  try {
    return await readAll(await listZip(zip, allowance), allowance, depth);
  } finally {
    zip.close();
  }
}

async function readAll(listed: readonly Listed[], allowance: Allowance, depth: number): Promise<Item[]> {
  const limitOf = (path: string) => (isZip(path) ? INNER.zipBytes : isImportable(path) ? MAX_FILE_BYTES : 0);
  // All the files are charged first, so that a refusal comes before any work.
  for (const { path, size = 0 } of listed)
    allowance.spend(isZip(path) ? "zips" : "code", size <= limitOf(path) ? size : 0);
  const items: Item[][] = [];
  for (const { read, size = 0, ...item } of listed) {
    const limit = limitOf(item.path);
    let inside: Item[] = [];
    try {
      if (read === undefined || limit === 0) items.push([item]);
      else if (size > limit) throw new UserError(`is over ${megabytes(limit)}`);
      else if (!isZip(item.path)) items.push([{ ...item, text: sourceText(await read()) }]);
      else if (depth === MAX_DEPTH) throw new UserError(`is a zip nested over ${MAX_DEPTH} deep`);
      else {
        const own = depth === 0 ? new Allowance(INNER) : allowance;
        inside = [{ path: "" }, ...(await readZip(await read(), own, depth + 1))];
      }
    } catch (error) {
      items.push([{ path: item.path + (isZip(item.path) ? "/" : ""), problem: reason(error) }]);
    }
    for (const { text = "" } of depth === 0 ? inside : []) allowance.spend("code", text.length);
    items.push(inside.map((each) => ({ ...each, path: `${item.path}/${each.path}` })));
  }
  return items.flat();
}

function reason(error: unknown): string {
  if (error instanceof UserError) return error.message;
  // The system's own message has this machine's paths, and a student may read this one.
  const { syscall, code, message } = error as NodeJS.ErrnoException;
  return `cannot be read: ${syscall ? code : message}`;
}

/** Leaves out an earlier run's reports, whose copies of code would pass for more submissions. */
function withoutReports(items: readonly Item[]): Item[] {
  const folders = items.flatMap(({ path }) =>
    `/${path}`.endsWith(`/${MANIFEST}`) ? [path.slice(0, -MANIFEST.length)] : [],
  );
  const ours =
    /^($|\.|(feedback|hidden)\/|(gradebook|grades|junit|overview|results|upload)(-\d+)?\.(csv|json|xml|html)$)/;
  return items.filter(
    ({ path }) => !folders.some((folder) => path.startsWith(folder) && ours.test(path.slice(folder.length))),
  );
}

const UTF8_FLAG = 0x800;

/**
 * macOS writes names in UTF-8 without saying so. Any other name is CP437, as the format says. That garbles GBK and
 * Shift JIS, but it loses no byte, so two names never become one.
 */
function decodeName(raw: Buffer, extraFields: ExtraField[] = []): string {
  // Some Windows tools part folders with backslashes. In GBK, that byte can also be the second half of a letter.
  const keepsBackslashes = !isUtf8(raw) && raw.includes("/");
  const name = getFileNameLowLevel(isUtf8(raw) ? UTF8_FLAG : 0, raw, extraFields, keepsBackslashes);
  return name.replaceAll("\\", "＼").normalize();
}

/** What is skipped, such as `node_modules`, is not counted among the entries. */
async function listZip(zip: ZipFile, allowance: Allowance): Promise<Listed[]> {
  allowance.spend("listed", zip.entryCount);
  const listed: Listed[] = [];
  const folders = new Set([""]);
  let unread = zip.entryCount;
  try {
    for await (const entry of zip.eachEntry()) {
      unread--;
      const item = listZipEntry(zip, entry, decodeName(entry.fileNameRaw, entry.extraFields));
      if (folders.has(item.path)) continue;
      if (item.path.endsWith("/")) folders.add(item.path);
      allowance.spend("entries", 1);
      listed.push(item);
    }
  } finally {
    // Entries that a broken zip claims, and that could not be listed, are not known to be clutter.
    allowance.spend("entries", unread);
  }
  return listed;
}

function listZipEntry(zip: ZipFile, entry: Entry, name: string): Listed {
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
  const read = async () => buffer(await zip.openReadStreamPromise(entry));
  return { path, size: entry.uncompressedSize, read };
}
