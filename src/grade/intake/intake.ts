import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { UserError } from "../../base/errors.ts";
import { counted } from "../../base/words.ts";
import { readSources } from "../../sandbox/read-sources.ts";
import { idKey, uniqueIds } from "./ids.ts";
import { type Found, flag, type Item, isCode, isZip, type Received } from "./item.ts";
import { classIn, rosterOf, stemOf } from "./layout.ts";
import { ownerOf } from "./lms-names.ts";
import { type Contents, contentsOf, refused, some, unjudged } from "./submission.ts";
import { unpack } from "./unpack.ts";

export interface IntakeOptions {
  /** How to take each folder and zip. By default, by what is in it. */
  readonly as?: "one" | "class";
  /** The entry file's name, for submissions that have a file of that name. */
  readonly entry?: string;
}

export interface Intake {
  /** In the order of the paths, and within one by name. */
  readonly submissions: readonly Received[];
  /** How each folder and zip was taken, and what was left out. */
  readonly notes: readonly string[];
}

/** What one path gives. */
interface Part {
  readonly submissions: readonly Found[];
  readonly notes: readonly string[];
}

/** CP437's box-drawing characters, which are in no real name, and are what it makes of GBK and its kin. */
const GARBLED = /[\u2500-\u25a0]/;

/** Throws a `UserError` for a path that leads nowhere, or for a class that cannot be read at all. */
export async function readSubmissions(
  paths: readonly string[],
  options: IntakeOptions = {},
): Promise<Intake> {
  const missing = paths.find((path) => !existsSync(path) && !lstatSync(path, { throwIfNoEntry: false }));
  if (missing !== undefined) throw new UserError(`there is no file or folder ${missing}`);
  const names = namesOf(paths);
  const places = paths.map(placeOf);
  const parts: Part[] = [];
  for (const [place, path] of paths.entries()) {
    const one = (contents: Contents, wrapper?: string) => [
      { ...contents, name: names[place], origin: path, location: places[place], wrapper },
    ];
    const isContainer = existsSync(path) && (isZip(path) || statSync(path).isDirectory());
    try {
      if (!isContainer) {
        parts.push({ submissions: one(namedFile(path, places)), notes: [] });
        continue;
      }
      const items = await unpack(path);
      if (items.length === 0 && options.as !== "one") throw new UserError(`${path} is empty`);
      // One student's part of a platform's download is never a class.
      const isOne = options.as === "one" || (options.as === undefined && ownerOf(basename(resolve(path))));
      const whole = isOne ? undefined : asClass(path, items, options);
      parts.push(whole ?? asOne(one(contentsOf(items, options.entry), wrapperOf(items)), options));
    } catch (error) {
      const mayBeClass = isContainer && (options.as ? options.as === "class" : paths.length === 1);
      if (mayBeClass || !(error instanceof UserError || Object(error).syscall)) throw error;
      parts.push({ submissions: one(unjudged((error as Error).message)), notes: [] });
    }
  }
  const submissions = parts.flatMap((part) => part.submissions);
  if (submissions.length === 0)
    throw new UserError(`there are no submissions in ${paths.join(", ") || "no paths"}`);
  const ids = uniqueIds(submissions.map(({ name }) => name));
  return {
    submissions: withDoubts(submissions).map((submission, place) => ({ ...submission, id: ids[place] })),
    notes: parts.flatMap((part) => part.notes),
  };
}

/** Flags those whose id does not say who they are. The student reads the note, so it names nobody else. */
function withDoubts(submissions: readonly Found[]): Found[] {
  const keys = submissions.map(({ name }) => idKey(name));
  return submissions.map((each, place) => {
    if (GARBLED.test([each.origin, ...each.notes].join()))
      return flag(each, "A name in it is garbled, since it was saved in neither UTF-8 nor CP437.");
    const isShared = keys.indexOf(keys[place]) !== keys.lastIndexOf(keys[place]);
    return isShared
      ? flag(each, "Another submission has a name like this one's, so check whose each is.")
      : each;
  });
}

function wrapperOf(items: readonly Item[]): string | undefined {
  const [top] = items[0]?.path.split("/") ?? [];
  return items.every(({ path }) => path.startsWith(`${top}/`)) ? top : undefined;
}

function asOne(submissions: readonly Found[], { as }: IntakeOptions): Part {
  const [{ origin, sources }] = submissions;
  const files = sources ? ` (${some(Object.keys(sources.files).map((path) => ({ path })))})` : "";
  return {
    submissions,
    notes: as ? [] : [`Read ${origin} as one submission${files}. If it is a class, add --as class.`],
  };
}

function asClass(path: string, items: readonly Item[], { as, entry }: IntakeOptions): Part | undefined {
  const layout = classIn(items);
  if (layout === undefined && as !== "class") return undefined;
  const { submissions, strays } = rosterOf(layout?.items ?? items, entry);
  const why = as ? "" : `, going by ${layout?.sign}. If it is one submission, add --as one`;
  const roster = resolve(placeOf(path), layout?.folder ?? "");
  return {
    submissions: submissions.map((each) => ({ ...each, roster, location: join(roster, each.origin) })),
    notes: [
      `Read ${path} as a class of ${counted(submissions.length, "submission")}${why}.`,
      // One line each, since any of them may be all that a student handed in.
      ...[...(layout?.outside ?? []), ...strays].map(
        (stray) => `Left out ${stray.path}: it is not code, and not in a student's folder.`,
      ),
    ],
  };
}

function namedFile(file: string, places: readonly string[]): Contents {
  if (!existsSync(file)) return refused(`${basename(file)} is a link that leads nowhere`);
  if (!isCode(file)) return refused(`${basename(file)} is not a TypeScript or JavaScript file`);
  // A pattern such as class/*/lcr.ts names students' links as well as their files.
  const [real, folder] = [realpathSync(file), join(realpathSync(dirname(file)), sep)];
  const own = placeOf(file);
  // What belongs to another path: a file, all in a folder, or all in a folder below this one with a named file.
  const claimed = places
    .filter((place) => place !== own)
    .flatMap((place) => [place, dirname(place)])
    .filter((place) => place.startsWith(folder));
  const isClaimed = (path: string) => claimed.some((place) => path === place || path.startsWith(place + sep));
  if (!real.startsWith(folder) || isClaimed(real))
    return refused(`${basename(file)} is a link that leads out of the submission`);
  return { sources: readSources(file, { has: isClaimed }), file, notes: [] };
}

/** The real path, except that a link stays itself. */
function placeOf(path: string): string {
  return join(realpathSync(dirname(resolve(path))), basename(resolve(path)));
}

/** Each path's last part, and the folders above it for as long as two are alike. */
function namesOf(paths: readonly string[]): string[] {
  const parts = paths.map((path) => stemOf(resolve(path)).split(sep));
  return parts.map((own) => {
    const student = ownerOf(own.at(-1) as string)?.student;
    if (student) return student;
    const tail = (each: string[], length: number) => each.slice(-length).join("-");
    const rivals = parts.filter((other) => other.join(sep) !== own.join(sep));
    let length = 1;
    while (length < own.length && rivals.some((other) => tail(other, length) === tail(own, length))) length++;
    return tail(own, length);
  });
}
