// Whose a submission is, going by its name alone: the platform's, or else its file's or folder's.
import { basename, relative, resolve, sep } from "node:path";
import type { Received } from "./item.ts";
import { ownerOf } from "./lms-names.ts";

/** Folders that one project has, and that are nobody's name. */
export const PROJECT_FOLDER = /^(src|lib|code|tests?|dist|build|docs?|report|counterexamples)\/$/i;

const COMMON_NAME =
  /^(my[-_ ]?)?(hw|homework|lab|assign(ment)?|pset|problem|proj(ect)?|exercise|task|week|sheet|submission|solution|main|index|automaton|starter|answer|final|hand-?in)s?[-_ ]?\d{0,2}$|^(my)?$/;

export type Named = Pick<Received, "name" | "account" | "late">;

/** A name that any student might give their work, such as `lcr` or `main`. */
export function isCommonName(name: string, assignment: string): boolean {
  const rest = name
    .toLowerCase()
    .replace(/ \(\d+\)$/, "")
    .replace(assignment.toLowerCase(), "")
    .replace(/^[-_ ]|[-_ ]$/, "");
  return COMMON_NAME.test(rest) || PROJECT_FOLDER.test(`${name}/`);
}

/** Without the ending of code, or of anything else that is handed in. A folder such as `ann.lee` keeps its name. */
export function stemOf(name: string): string {
  return name.replace(/(\.([cm]?[jt]sx?|zip|7z|rar|tar|t?gz|bz2|xz|pdf|txt|rtf|docx?|odt|html))+$/i, "");
}

/**
 * A common name gives way to that of the folder around it, up to the working folder: `s2/lcr.ts` is `s2`. Paths that
 * would have one name get their folders' names too.
 */
export function namesOf(paths: readonly string[], assignment?: string): Named[] {
  const homes = paths.map((path) => {
    const parts = stemOf(resolve(path)).normalize().split(sep);
    if (assignment === undefined) return parts;
    const given = relative(".", path)
      .split(sep)
      .filter((part) => part !== "..");
    const own = parts.findLastIndex((part) => !isCommonName(part, assignment));
    return own >= parts.length - given.length ? parts.slice(0, own + 1) : parts;
  });
  const tail = (parts: string[], length: number) => parts.slice(-length).join("-");
  return homes.map((own, place) => {
    // Canvas names only files. The other platforms also name the folder around them.
    const folders = own.map(ownerOf).filter((each) => each && each.account.platform !== "Canvas");
    const owner = ownerOf(basename(resolve(paths[place])).normalize()) ?? folders.at(-1);
    if (owner) return { name: owner.student, account: owner.account, late: owner.late };
    const rivals = homes.filter((other) => other.join(sep) !== own.join(sep));
    let length = 1;
    while (length < own.length && rivals.some((other) => tail(other, length) === tail(own, length))) length++;
    return { name: tail(own, length) };
  });
}
