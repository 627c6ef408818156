import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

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
