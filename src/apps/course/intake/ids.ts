import { foldCase } from "../../../platform/sandbox/resolve-import.ts";

/** At four bytes each, this many fit in a file name. */
const MAX_CHARACTERS = 60;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)/i;

/** Readable, safe as folder names, and distinct from each other and from `taken`, also where a disk ignores case. */
export function uniqueIds(names: readonly string[], taken: readonly string[] = []): string[] {
  const wanted = names.map(safe);
  // So that a numbered copy never takes a name that is someone's own.
  const spoken = new Set(wanted.map(foldCase));
  const given = new Set(taken.map(foldCase));
  return wanted.map((name) => {
    let id = name;
    for (let copy = 2; given.has(foldCase(id)) || (id !== name && spoken.has(foldCase(id))); copy++)
      id = `${name}-${copy}`;
    given.add(foldCase(id));
    return id;
  });
}

/** The same for names whose ids only a number would tell apart. */
export const idKey = (name: string) => foldCase(safe(name));

function safe(name: string): string {
  const characters = [...name.normalize().replace(/[^\p{L}\p{M}\p{N}_.]+/gu, "-")];
  // The end is kept too, since a platform's number for the student is there.
  const kept =
    characters.length > MAX_CHARACTERS
      ? [...characters.slice(0, 45), "-", ...characters.slice(-14)]
      : characters;
  return (
    kept
      .join("")
      .replace(/^[-._]+|[-._]+$/g, "")
      .replace(RESERVED_ON_WINDOWS, "$1_") || "unnamed"
  );
}
