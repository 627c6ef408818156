import { readFileSync } from "node:fs";
import { Mistake } from "../base/errors.ts";
import { fileSize } from "../workers/file-size.ts";
import { writeAtomically } from "../workers/write-atomically.ts";

/** A kind of file that a command writes, and how to tell one. */
interface FileKind {
  readonly name: string;
  readonly fits: (content: Buffer) => boolean;
}

/** Replaces only a file of the same kind: a slip of the command line must not cost a spec or a class's work. */
export function replaceFile(file: string, kind: FileKind, content: string | Uint8Array): void {
  if (fileSize(file) && !kind.fits(readFileSync(file)))
    throw new Mistake(`${file} is not ${kind.name}, so it is not replaced`);
  try {
    writeAtomically(file, content);
  } catch (error) {
    throw new Mistake(`${file} cannot be written: ${(error as Error).message}`);
  }
}
