// Whether a folder or zip is one student's or a class's, and whose each file is.
import { listed } from "../../../model/base/words.ts";
import { foldCase } from "../../../platform/sandbox/resolve-import.ts";
import { type Found, type Item, isCode, isFolder } from "./item.ts";
import { type Account, type Owner, ownerOf, PROJECT_FOLDER, stemOf } from "./names.ts";
import {
  CodeIndex,
  type Contents,
  contentsFrom,
  contentsOf,
  declaredEntry,
  firstFew,
  makesAutomaton,
} from "./submission.ts";

interface ClassLayout {
  /** How it was recognized. */
  readonly sign: string;
  /** The class's items, with paths from the folder that holds the students. */
  readonly items: readonly Item[];
  /** The files outside that folder. */
  readonly outside: readonly Item[];
}

/** The first part of a path: "a/" or "a.ts". */
const topOf = ({ path }: Item) => path.slice(0, path.indexOf("/") + 1) || path;
const isLoose = ({ path }: Item) => !path.includes("/");

/** A screenshot's name can fit Canvas's pattern, so only the files that are most like answers have a say. */
function platformOf(items: readonly Item[]): Account["platform"] | undefined {
  const platformsOf = (files: readonly Item[]) =>
    files.flatMap(({ path }) => ownerOf(path)?.account.platform ?? []);
  const code = items.filter(({ path }) => isCode(path));
  if (code.length > 0) return platformsOf(code.some(makesAutomaton) ? code.filter(makesAutomaton) : code)[0];
  const platforms = platformsOf(items);
  return 2 * platforms.length > items.length ? platforms[0] : undefined;
}

export function classIn(items: readonly Item[]): ClassLayout | undefined {
  const found = (sign: string) => ({ sign, items, outside: [] });
  if (items.some((item) => isLoose(item) && declaredEntry(item, items))) return undefined;
  const platform = platformOf(items);
  if (platform) return found(`${platform}'s names`);
  const automata = new CodeIndex(items).automata().filter((item) => !PROJECT_FOLDER.test(topOf(item)));
  const folders = [...new Set(items.filter((item) => !isLoose(item)).map(topOf))];
  const hasLooseCode = items.some((item) => isLoose(item) && isCode(item.path));
  if (automata.some(isLoose) && automata.length > 1) return found("several entry files");
  const personal = folders.filter((folder) => !PROJECT_FOLDER.test(folder));
  if (personal.length > 1 && !automata.some(isLoose)) return found("a folder or zip for each student");
  if (hasLooseCode || folders.length !== 1) return undefined;
  const inner = classIn(within(items, folders[0]));
  return inner && { ...inner, outside: [...items.filter(isLoose), ...inner.outside] };
}

/** Splits a class that is flat, nested, a platform's or a mix of those. `strays` are the files that are nobody's. */
export function splitClass(
  items: readonly Item[],
  entryName?: string,
  isDownload = platformOf(items) !== undefined,
): { submissions: Found[]; strays: Item[] } {
  const ownerIn = ({ path }: Item) => {
    const owner = ownerOf(path);
    return isDownload || owner?.account.platform !== "Canvas" ? owner : undefined;
  };
  const helpers = helpersAmong(items.filter((item) => !ownerIn(item)));
  const groups = new Map<string | Item, Item[]>();
  const strays: Item[] = [];
  for (const item of items.filter((each) => !helpers.has(each))) {
    const owner = ownerIn(item);
    const isStray = !owner && isLoose(item) && !isCode(item.path) && item.problem === undefined;
    const key = owner?.student ?? (isLoose(item) ? item : topOf(item));
    if (isStray) strays.push(item);
    else if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  const submissions = [...groups.values()].map((own): Found => {
    const [first] = own;
    const origin = topOf(first).replace(/\/$/, "");
    const owners = own.flatMap((item) => ownerIn(item) ?? []);
    // It gets no `file`, since the files beside it are other students'.
    if (owners.length > 0) {
      const late = owners.some((owner) => owner.late);
      const [{ student: name, account }] = owners;
      return { ...uploaded(own, owners, entryName), name, account, origin, late, file: undefined };
    }
    const contents = isLoose(first)
      ? withHelpers(first, helpers)
      : contentsOf(within(own, topOf(first)), entryName);
    return { ...contents, name: stemOf(origin), origin, file: undefined };
  });
  return { submissions, strays };
}

function withHelpers(entry: Item, helpers: ReadonlySet<Item>): Contents {
  const contents = contentsFrom(entry, [entry, ...helpers], false);
  const taken = Object.keys(contents.sources?.files ?? {}).slice(1);
  return { ...contents, notes: taken.map((path) => `Took ${path} as its helper.`) };
}

/** One student's files in a platform's download. */
function uploaded(own: readonly Item[], owners: readonly Owner[], entryName?: string): Contents {
  const uploads = own.map((item, i) => ({ ...item, path: owners[i].path, order: owners[i].order }));
  const { items, replaced } = latestUploads(uploads, entryName);
  // Canvas numbers each file, so its order does not tell one attempt from the next.
  const attempts = owners[0].account.platform === "Canvas" ? [] : items;
  const superseded = supersededEntries(attempts);
  const last = Math.max(0, ...attempts.map(({ order }) => order));
  const endsWithoutCode = last > 0 && !attempts.some(({ order, path }) => order === last && isCode(path));
  const current = items.filter((item) => !superseded.includes(item));
  const contents = contentsOf(current, entryName);
  const notes = [
    ...(replaced.length > 0 ? [`Took the latest upload of ${listed(replaced)}.`] : []),
    ...(superseded.length > 0
      ? [`Took the latest attempt, and not the earlier ${firstFew(superseded)}.`]
      : []),
  ];
  if (endsWithoutCode && contents.sources)
    notes.push("The latest attempt has no code, so took an earlier one.");
  return notes.length > 0 ? { ...contents, notes: [...notes, ...contents.notes], flagged: true } : contents;
}

/** What the loose files import, unless it could be someone's answer or is in a folder with one. */
function helpersAmong(items: readonly Item[]): Set<Item> {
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

/** An item under the student's own name for it. */
interface Upload extends Item {
  /** It is larger for a later upload, and 0 where the platform does not say. */
  readonly order: number;
}

const nameOf = ({ path }: Item) => path.split("/")[0];

/** Canvas saves a second upload of `ring.ts` as `ring-1.ts`, while the imports still say `./ring.ts`. */
const unnumbered = (path: string) => path.replace(/^([^/]+)-\d+(\.\w+)$/, "$1$2");

/** The latest upload of each file, under the name by which it is imported or is the entry. */
function latestUploads(
  uploads: readonly Upload[],
  entryName?: string,
): { items: Upload[]; replaced: string[] } {
  const isNamed = (path: string) =>
    path === entryName ||
    uploads.some(({ text }) => text && foldCase(text).includes(foldCase(`./${path.replace(/\.\w+$/, "")}`)));
  const orders = new Map<string, number>();
  const names = new Set(uploads.map(nameOf));
  // Without a part.ts, part-1.ts and part-2.ts are two files.
  const files = new Map(
    [...names].map((name) => [name, names.has(unnumbered(name)) && !isNamed(name) ? unnumbered(name) : name]),
  );
  const fileOf = (upload: Upload) => files.get(nameOf(upload)) as string;
  for (const upload of uploads)
    orders.set(fileOf(upload), Math.max(upload.order, orders.get(fileOf(upload)) ?? 0));
  const isLatest = (upload: Upload) => upload.order === orders.get(fileOf(upload));
  const latest = uploads.filter(isLatest);
  const items = latest.map((item) => {
    const path = unnumbered(item.path);
    if (path === item.path || isNamed(item.path) || !isNamed(path)) return item;
    const hasRival = latest.some((other) => other !== item && unnumbered(other.path) === path);
    return hasRival ? item : { ...item, path };
  });
  const replaced = uploads.filter((upload) => upload.path !== "" && !isLatest(upload)).map(fileOf);
  return { items, replaced: [...new Set(replaced)] };
}

/** The entry files that a later attempt has replaced, where uploads come in dated attempts. */
function supersededEntries(uploads: readonly Upload[]): Upload[] {
  const entries = new CodeIndex(uploads).automata() as Upload[];
  const latest = Math.max(...entries.map(({ order }) => order));
  return entries.filter(({ order }) => order > 0 && order < latest);
}
