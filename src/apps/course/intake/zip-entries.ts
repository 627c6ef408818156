import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { type Entry, type ExtraField, getFileNameLowLevel, type ZipFile } from "yauzl";
import { type Allowance, isClutter, LINK, type Listed } from "./item.ts";

const UTF8_FLAG = 0x800;

/**
 * macOS writes names in UTF-8 without saying so. Any other name is CP437, as the format says. That garbles GBK and
 * Shift JIS, but it loses no byte, so two names never become one.
 */
export function decodeName(raw: Buffer, extraFields: ExtraField[] = []): string {
  // Some Windows tools part folders with backslashes. In GBK, that byte can also be the second half of a letter.
  const keepsBackslashes = !isUtf8(raw) && raw.includes("/");
  const name = getFileNameLowLevel(isUtf8(raw) ? UTF8_FLAG : 0, raw, extraFields, keepsBackslashes);
  return name.replaceAll("\\", "＼").normalize();
}

/** What is skipped, such as `node_modules`, is not counted among the entries. */
export async function listZip(zip: ZipFile, allowance: Allowance): Promise<Listed[]> {
  allowance.spend("listed", zip.entryCount);
  const listed: Listed[] = [];
  const folders = new Set([""]);
  let unread = zip.entryCount;
  try {
    for await (const entry of zip.eachEntry()) {
      unread--;
      const item = listEntry(zip, entry, decodeName(entry.fileNameRaw, entry.extraFields));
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
