import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { quietly, UserError } from "../../../model/base/errors.ts";
import { counted } from "../../../model/base/words.ts";
import { readSources } from "../../../platform/sandbox/read-sources.ts";
import { type Found, type Item, isCode, isZip, type Received } from "./item.ts";
import { classIn, splitClass } from "./layout.ts";
import { namesOf, ownerOf, uniqueIds } from "./names.ts";
import { type Contents, contentsOf, firstFew, makesAutomaton, NOT_TEXT, unjudged } from "./submission.ts";
import { unpack, unpackEach } from "./unpack.ts";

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
interface Part extends Pick<Intake, "notes"> {
  readonly submissions: readonly Found[];
}

/** Throws a `UserError` for a path that leads nowhere, or for a class that cannot be read at all. */
export async function readSubmissions(
  given: readonly string[],
  options: IntakeOptions = {},
  assignment?: string,
): Promise<Intake> {
  const missing = given.find((path) => !existsSync(path) && !lstatSync(path, { throwIfNoEntry: false }));
  if (missing !== undefined) throw new UserError(`there is no file or folder ${missing}`);
  const helpers = helpersAmong(given);
  const paths = given.filter((path) => !helpers.includes(path));
  const names = namesOf(paths, assignment);
  const places = paths.map(placeOf);
  const students = places.map((place) =>
    options.as === "class" ? undefined : ownerOf(basename(place))?.student,
  );
  const parts: Part[] = [];
  for (const [place, path] of paths.entries()) {
    const one = (contents: Contents) => [{ ...contents, ...names[place], origin: path }];
    // The files that a platform named for one student are one submission, as they are in its download.
    const uploads = students[place] ? places.filter((_, other) => students[other] === students[place]) : [];
    if (uploads.length > 1) {
      if (students.indexOf(students[place]) === place)
        parts.push({ ...splitClass(await unpackEach(uploads), options.entry, true), notes: [] });
      continue;
    }
    const isContainer = existsSync(path) && (isZip(path) || statSync(path).isDirectory());
    try {
      if (!isContainer) {
        parts.push({ submissions: one(namedFile(path, places)), notes: [] });
        continue;
      }
      const items = await unpack(path);
      if (items.length === 0 && options.as !== "one") throw new UserError(`${path} is empty`);
      // One student's part of a platform's download is never a class.
      const isOne = options.as === "one" || uploads.length > 0;
      const whole = isOne ? undefined : asClass(path, items, options);
      parts.push(whole ?? asOne(one(contentsOf(items, options.entry)), options));
    } catch (error) {
      const mayBeClass =
        isContainer && uploads.length === 0 && (options.as ? options.as === "class" : paths.length === 1);
      if (mayBeClass || !(error instanceof UserError || Object(error).syscall)) throw error;
      parts.push({ submissions: one(unjudged((error as Error).message)), notes: [] });
    }
  }
  const submissions = parts.flatMap((part) => part.submissions);
  if (submissions.length === 0 && given.length > 0)
    throw new UserError(`there are no submissions in ${paths.join(", ")}`);
  const ids = uniqueIds(submissions.map(({ name }) => name));
  return {
    submissions: submissions.map((submission, place) => ({ ...submission, id: ids[place] })),
    notes: [...parts.flatMap((part) => part.notes), ...helpers.map((path) => `Took ${path} as a helper.`)],
  };
}

/** The files that make no automaton, and that a file which makes one imports. */
function helpersAmong(paths: readonly string[]): string[] {
  const files = paths.filter((path) => paths.length > 1 && isCode(path) && lstatSync(path).isFile());
  const read = files.flatMap((path) => {
    // A file that cannot be read is reported when it is read as a submission.
    const { entry = "", files } = quietly(() => readSources(path)) ?? {};
    return files
      ? { path, isAnswer: makesAutomaton({ path, text: files[entry] }), names: Object.keys(files) }
      : [];
  });
  const imported = read.flatMap(({ path, isAnswer, names }) =>
    isAnswer ? names.map((name) => resolve(dirname(path), name)) : [],
  );
  return read.flatMap(({ path, isAnswer }) => (!isAnswer && imported.includes(resolve(path)) ? path : []));
}

function asOne(submissions: readonly Found[], { as }: IntakeOptions): Part {
  const [{ origin, sources }] = submissions;
  const files = sources ? ` (${firstFew(Object.keys(sources.files))})` : "";
  const note = `Read ${origin} as one submission${files}. If it is a class, add --as class.`;
  return { submissions, notes: as ? [] : [note] };
}

function asClass(path: string, items: readonly Item[], { as, entry }: IntakeOptions): Part | undefined {
  const layout = classIn(items);
  if (layout === undefined && as !== "class") return undefined;
  const { submissions, strays } = splitClass(layout?.items ?? items, entry);
  const why = as ? "" : `, going by ${layout?.sign}. If it is one submission, add --as one`;
  const notes = [`Read ${path} as a class of ${counted(submissions.length, "submission")}${why}.`];
  // Each file gets a line, since any of them may be all that a student handed in.
  for (const stray of [...(layout?.outside ?? []), ...strays])
    notes.push(`Left out ${stray.path}: it is not code, and not in a student's folder.`);
  return { submissions, notes };
}

function namedFile(file: string, places: readonly string[]): Contents {
  if (!existsSync(file)) return unjudged(`${basename(file)} is a link that leads nowhere`);
  if (!isCode(file)) return unjudged(`${basename(file)} is not a TypeScript or JavaScript file`);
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
    return unjudged(`${basename(file)} is a link that leads out of the submission`);
  const sources = readSources(file, { has: isClaimed });
  if (NOT_TEXT.test(sources.files[sources.entry])) return unjudged(`${basename(file)} holds no code`);
  return { sources, file, notes: [] };
}

/** The real path, except that a link stays itself. */
function placeOf(path: string): string {
  return join(realpathSync(dirname(resolve(path))), basename(resolve(path)));
}
