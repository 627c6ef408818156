import { readFileSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { UserError } from "../model/base/errors.ts";
import { MAX_MEGABYTES, type SavedStory } from "../trace/file.ts";
import { parseFile } from "../trace/file-schema.ts";
import { fileSize, isInside } from "./files.ts";
import { isBundled } from "./load-spec.ts";

export function readSaved(file: string): SavedStory {
  const size = fileSize(file);
  if (size === undefined) throw new UserError(`there is no file ${file}`);
  try {
    if (size > MAX_MEGABYTES * 1e6) throw new UserError(`it is over ${MAX_MEGABYTES} MB`);
    // TextDecoder drops a byte order mark.
    return parseFile(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new UserError(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** The spec that a file names, if it is safe to run: a file may come from anyone. */
export function trustedSpec({ spec: { name, file, inCode } }: SavedStory): string {
  if (file !== undefined) return insideThisFolder(file, "--spec");
  if (!inCode && isBundled(name)) return name;
  throw new UserError(
    `the counterexample is of the spec "${name}", which is not a bundled one. Name its file with --spec`,
  );
}

export function trustedAutomaton({ automaton }: SavedStory): string | undefined {
  return automaton === undefined ? undefined : insideThisFolder(automaton, "--automaton");
}

function insideThisFolder(file: string, flag: string): string {
  const path = relative(".", file);
  const isMissing = isInside(".", file) && fileSize(path) === undefined;
  // The real paths are compared too, so that a link cannot lead out.
  const isSafe = !isMissing && isInside(".", file) && isInside(realpathSync("."), realpathSync(path));
  // The dot keeps the file from being taken for a bundled name.
  if (isSafe) return `./${path}`;
  const problem = isMissing
    ? "is not in the current folder"
    : "is outside the current folder, so it is not run";
  throw new UserError(
    `the counterexample names ${file}, which ${problem}. If you trust it, give its path with ${flag}`,
  );
}
