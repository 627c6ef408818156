import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { quietly, UserError } from "../model/base/errors.ts";

/** The size in bytes, or nothing where the path leads to no file, for whatever reason. */
export function fileSize(path: string): number | undefined {
  const stats = quietly(() => statSync(path));
  return stats?.isFile() ? stats.size : undefined;
}

/** Whether the path is in the folder, by their names alone: no link is followed. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== "..";
}

/** On Windows, a virus scanner or an indexer holds a new file for a moment, and a rename then fails with these. */
const BUSY = ["EPERM", "EBUSY", "EACCES"];
const PAUSES_MS = [5, 20, 50];

export function writeAtomically(
  file: string,
  text: string | Uint8Array | Iterable<string>,
  { flush = false } = {},
): void {
  mkdirSync(dirname(file), { recursive: true });
  const partial = `${file}.${process.pid}.partial`;
  try {
    const pieces = typeof text === "string" || text instanceof Uint8Array ? [text] : text;
    writeFileSync(partial, "");
    for (const piece of pieces) writeFileSync(partial, piece, { flag: "a", flush });
    rename(partial, file, PAUSES_MS);
  } finally {
    rmSync(partial, { force: true });
  }
}

function rename(from: string, to: string, [pause, ...later]: readonly number[]): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (pause === undefined || !BUSY.includes(Object(error).code)) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    rename(from, to, later);
  }
}

/** A kind of file that a command writes, and how to tell one. */
interface FileKind {
  readonly name: string;
  readonly fits: (content: Buffer) => boolean;
}

/** Replaces only a file of the same kind: a slip of the command line must not cost a spec or a class's work. */
export function replaceFile(file: string, kind: FileKind, content: string | Uint8Array): void {
  try {
    const old = statSync(file, { throwIfNoEntry: false });
    // Renaming would put the file in the place of a pipe or a device.
    if (old && !(old.isFile() && (old.size === 0 || kind.fits(readFileSync(file)))))
      throw new UserError(`${file} is not ${kind.name}, so it is not replaced`);
    writeAtomically(file, content);
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`${file} cannot be written: ${(error as Error).message}`);
  }
}
