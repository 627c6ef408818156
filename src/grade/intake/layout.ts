// Whether a folder or zip is one student's or a class's, and whose each file is.

import { listed } from "../../base/words.ts";
import { CodeIndex, makesAutomaton } from "./entry-files.ts";
import { type Item, isCode, isFolder, type Received } from "./item.ts";
import { ownerOf } from "./lms-names.ts";
import { contentsFrom, contentsOf } from "./submission.ts";
import { latestUploads } from "./uploads.ts";

/** Folders that one project has, and that are nobody's name. */
const PROJECT_FOLDER = /^(src|lib|code|tests?|dist|build|docs?|report|counterexamples)\/$/i;

export interface ClassLayout {
  /** How it was recognized. */
  readonly sign: string;
  /** Relative to the folder that holds the students. */
  readonly items: readonly Item[];
  /** Those around that folder. */
  readonly outside: readonly Item[];
}

export interface Roster {
  readonly submissions: Received[];
  /** Files that are nobody's. */
  readonly strays: Item[];
}

/** The first part of a path: "a/" or "a.ts". */
const topOf = ({ path }: Item) => path.slice(0, path.indexOf("/") + 1) || path;
const isLoose = ({ path }: Item) => !path.includes("/");

export function classIn(items: readonly Item[]): ClassLayout | undefined {
  const found = (sign: string) => ({ sign, items, outside: [] });
  const platform = items.map(({ path }) => ownerOf(path)?.platform).find(Boolean);
  if (platform) return found(`${platform}'s names`);
  const automata = new CodeIndex(items).automata().filter((item) => !PROJECT_FOLDER.test(topOf(item)));
  const folders = [...new Set(items.filter((item) => !isLoose(item)).map(topOf))];
  const hasLooseCode = items.some((item) => isLoose(item) && isCode(item.path));
  if (
    automata.some(isLoose) &&
    new Set(automata.map((item) => (isLoose(item) ? item : topOf(item)))).size > 1
  )
    return found("several entry files");
  const personal = folders.filter((folder) => !PROJECT_FOLDER.test(folder));
  if (personal.length > 1 && !automata.some(isLoose)) return found("a folder or zip for each student");
  if (hasLooseCode || folders.length !== 1) return undefined;
  const inner = classIn(within(items, folders[0]));
  return inner && { ...inner, outside: [...items.filter(isLoose), ...inner.outside] };
}

/** A class that is flat, nested or a platform's, or a mix of those. */
export function rosterOf(items: readonly Item[], entryName?: string): Roster {
  const helpers = helpersAmong(items);
  const groups = new Map<string | Item, Item[]>();
  const strays: Item[] = [];
  for (const item of items.filter((each) => !helpers.has(each))) {
    const owner = ownerOf(item.path);
    const isStray = !owner && isLoose(item) && !isCode(item.path) && item.problem === undefined;
    const key = owner?.student ?? (isLoose(item) ? item : topOf(item));
    if (isStray) strays.push(item);
    else if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  const submissions = [...groups.values()].map((own): Received => {
    const [first] = own;
    const origin = topOf(first).replace(/\/$/, "");
    const owners = own.flatMap(({ path }) => ownerOf(path) ?? []);
    // No `file`: the files beside it are other students'.
    if (owners.length > 0) {
      const uploads = own.map((item, place) => ({
        ...item,
        path: owners[place].path,
        order: owners[place].order,
      }));
      const { items: latest, replaced } = latestUploads(uploads, entryName);
      const contents = contentsOf(latest, entryName);
      const note = `Took the latest upload of ${listed(replaced)}.`;
      return {
        ...contents,
        ...(replaced.length > 0 && { notes: [note, ...contents.notes], flagged: true }),
        id: owners[0].student,
        origin,
        late: owners.some(({ late }) => late),
        file: undefined,
      };
    }
    const id = stemOf(origin);
    if (!isLoose(first))
      return { ...contentsOf(within(own, topOf(first)), entryName), id, origin, file: undefined };
    const contents = contentsFrom(first, [first, ...helpers], false);
    const taken = Object.keys(contents.sources?.files ?? {}).slice(1);
    return {
      ...contents,
      id,
      origin,
      notes: taken.map((path) => `Took ${path} as its helper.`),
      file: undefined,
    };
  });
  return { submissions, strays };
}

export function stemOf(name: string): string {
  return name.replace(/\.([cm]?[jt]s|zip)$/i, "");
}

/** What the loose files import, unless it could be someone's answer or is in a folder with one. */
function helpersAmong(items: readonly Item[]): Set<Item> {
  if (items.some(({ path }) => ownerOf(path))) return new Set();
  const answers = new Set(items.filter(makesAutomaton).map(topOf));
  const free = items.filter((item) => !answers.has(topOf(item)));
  const index = new CodeIndex(free);
  const entries = items.filter((item) => isLoose(item) && makesAutomaton(item));
  const imported = new Set(entries.flatMap((entry) => index.reachOf(entry).slice(1)));
  const tops = new Set([...imported].map(topOf));
  return new Set(free.filter((item) => imported.has(item) || (isFolder(item) && tops.has(topOf(item)))));
}

function within(items: readonly Item[], folder: string): Item[] {
  return items
    .filter(({ path, problem }) => path.startsWith(folder) && (path !== folder || problem !== undefined))
    .map((item) => ({ ...item, path: item.path.slice(folder.length) }));
}
