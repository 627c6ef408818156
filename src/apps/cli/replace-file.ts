import { readFileSync, statSync } from "node:fs";
import { UserError } from "../../model/base/errors.ts";
import { writeAtomically } from "../../platform/write-atomically.ts";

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
