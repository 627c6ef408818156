// Whose a submission is, going by its name alone: the platform's, or else its file's or folder's. Its id is made from that.
import { basename, relative, resolve, sep } from "node:path";
import { foldCase } from "../../../platform/sandbox/resolve-import.ts";

/** How a learning platform's download names a student or a team. */
export interface Account {
  readonly platform: "Blackboard" | "Brightspace" | "Canvas" | "Moodle";
  readonly name: string;
  readonly number: string;
}

/** What a learning platform's name for a file says. */
export interface Owner {
  readonly account: Account;
  /** The name and the number, since two students may have one name. */
  readonly student: string;
  readonly late: boolean;
  /** The file's path as the student had it. */
  readonly path: string;
  /** Larger for a later upload. 0 where the name does not say. */
  readonly order: number;
}

const NAMES = [
  // Blackboard comes first, since "HW_1_2001_attempt_…" fits Canvas's pattern too. The .txt is its receipt.
  [
    "Blackboard",
    /^(?<name>[^/]*)_(?<id>[^_/]+)_attempt_(?<order>\d{4}(?:-\d\d){5})(?:\.txt$|_)(?<path>.*)$/s,
  ],
  [
    "Brightspace",
    /^(?<id>\d+)-\d+ - (?<name>[^/]+?) - (?<day>[^/]*?\d{4}),?\s(?<hour>\d\d?)[_:.]?(?<minute>\d\d)(?:\s?(?<half>[AP])M)?(?:$|\/| - |\.zip(?:$|\/))(?<path>.*)$/s,
  ],
  ["Moodle", /^(?<name>[^/]*)_(?<id>\d+)_assignsubmission_(?:file|onlinetext)_?\/?(?<path>.*)$/s],
  ["Canvas", /^(?<late>LATE_)?(?<name>anon)_(?<id>[a-z\d]+)_(?:(?<order>\d+)_)?(?<path>.+)$/is],
  [
    "Canvas",
    // A name that starts with a date, such as 2026_10_03_a.ts, would fit too.
    /^(?!\d{4}_\d\d_\d\d_)(?<name>[^/]*?)(?<late>_LATE)?_(?<id>\d+)_(?:(?<order>\d+)_|(?=(?:text|link)\.html$))(?<path>[^/].*)$/is,
  ],
] as const;

export function ownerOf(path: string): Owner | undefined {
  for (const [platform, pattern] of NAMES) {
    const found = pattern.exec(path)?.groups;
    if (!found) continue;
    return {
      account: { platform, name: found.name, number: found.id },
      student: `${found.name}_${found.id}`,
      late: found.late !== undefined,
      path: found.path,
      order: found.day ? timeOf(found) : Number(found.order?.replaceAll("-", "") ?? 0),
    };
  }
  return undefined;
}

/** The time in Brightspace's "Sep 24, 2024 926 PM". It is 0 for a month in a language that `Date` does not read. */
function timeOf({ day, hour, minute, half }: Record<string, string>): number {
  const hours = half ? (Number(hour) % 12) + (half === "P" ? 12 : 0) : Number(hour);
  return Date.parse(`${day} UTC`) + (hours * 60 + Number(minute)) * 60_000 || 0;
}

/** Folders that one project has, and that are nobody's name. */
export const PROJECT_FOLDER = /^(src|lib|code|tests?|dist|build|docs?|report|counterexamples)\/$/i;

const COMMON_NAME =
  /^(my[-_ ]?)?(hw|homework|lab|assign(ment)?|pset|problem|proj(ect)?|exercise|task|week|sheet|submission|solution|main|index|automaton|starter|answer|final|hand-?in)s?[-_ ]?\d{0,2}$|^(my)?$/;

/** A name that any student might give their work, such as `lcr` or `main`. */
export function isCommonName(name: string, assignment: string): boolean {
  const rest = name
    .toLowerCase()
    .replace(/ \(\d+\)$/, "")
    .replace(assignment.toLowerCase(), "")
    .replace(/^[-_ ]|[-_ ]$/, "");
  return COMMON_NAME.test(rest) || PROJECT_FOLDER.test(`${name}/`);
}

/** The name without the ending of anything that is handed in. A folder such as `ann.lee` keeps its name. */
export function stemOf(name: string): string {
  return name.replace(/(\.([cm]?[jt]sx?|zip|7z|rar|tar|t?gz|bz2|xz|pdf|txt|rtf|docx?|odt|html))+$/i, "");
}

/**
 * A common name gives way to that of the folder around it, up to the working folder: `s2/lcr.ts` is `s2`. Paths that
 * would have one name get their folders' names too.
 */
export function namesOf(paths: readonly string[], assignment?: string) {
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
  return homes.map((own, place): { name: string; account?: Account; late?: boolean } => {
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

/** At four bytes each, this many characters fit in a file name. */
const MAX_CHARACTERS = 60;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)/i;

/** Ids that are safe as folder names, and differ from each other and from `taken` even where a disk ignores case. */
export function uniqueIds(names: readonly string[], taken: readonly string[] = []): string[] {
  const wanted = names.map(safe);
  // These are set aside, so that a numbered copy never takes a name that is someone's own.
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

/** Two names have the same key if only a number would tell their ids apart. */
export const idKey = (name: string) => foldCase(safe(name));

function safe(name: string): string {
  const characters = [...name.normalize().replace(/[^\p{L}\p{M}\p{N}_.]+/gu, "-")];
  // The end is kept too, since a platform's number for the student is there.
  if (characters.length > MAX_CHARACTERS) characters.splice(45, characters.length - MAX_CHARACTERS + 1, "-");
  const trimmed = characters.join("").replace(/^[-._]+|[-._]+$/g, "");
  return trimmed.replace(RESERVED_ON_WINDOWS, "$1_") || "unnamed";
}
