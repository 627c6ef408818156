import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export function writeAtomically(file: string, text: string | Uint8Array, { flush = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true });
  const partial = `${file}.${process.pid}.partial`;
  try {
    writeFileSync(partial, text, { flush });
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}
