// Reading the files that the user opens: code, zips and saved runs.
import { legacyHookDecode as decodeText } from "@exodus/bytes/encoding-lite.js";
import { unzipSync } from "fflate";
import { UserError } from "../../../../model/base/errors.ts";
import type { SavedStory } from "../../../../trace/file.ts";
import { parseFile } from "../../../../trace/file-schema.ts";
import { isCode } from "../../project.ts";
import { isPlainPath, MAX_BYTES } from "../../work.ts";
import { workIn } from "../../work-zip.ts";

/** `whole` is the work that a manifest describes, if there is one. `saved` has the runs that no manifest lists. */
export async function readChosen(chosen: readonly File[]) {
  if (chosen.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) throw tooLarge();
  const texts = (await Promise.all(chosen.map(textsIn))).flat();
  const all = Object.fromEntries(texts);
  const [clash] = texts.find(([path, text]) => all[path] !== text) ?? [];
  if (clash) throw new UserError(`Nothing was opened: two different files are named ${clash}.`);
  const work = workIn(all);
  const given = Object.entries(work?.project.files ?? all);
  const isRun = ([path, text]: string[]) =>
    /\.json$/i.test(path) && (texts.length === 1 || text.includes('"ringleader-counterexample"'));
  const saved = given.filter(isRun).map(([path, text]) => readRun(path, text));
  const files = Object.fromEntries(given.filter((each) => !isRun(each)));
  return { whole: work && { ...work, project: { ...work.project, files } }, files, saved };
}

const tooLarge = () =>
  new UserError(`Nothing was opened: the playground reads ${MAX_BYTES / 1e6} MB at most.`);

async function textsIn(chosen: File): Promise<[path: string, text: string][]> {
  const bytes = new Uint8Array(await chosen.arrayBuffer());
  const isWanted = (path: string) => (isCode(path) || /\.md$/i.test(path)) && isPlainPath(path);
  if (!/\.zip$/i.test(chosen.name)) {
    if (isWanted(chosen.name)) return [[chosen.name, decodeText(bytes)]];
    throw new UserError(`${chosen.name} was not opened: it is not code, a zip or a saved run.`);
  }
  let size = 0;
  // Some Windows programs write backslashes.
  const pathOf = (name: string) => name.replaceAll("\\", "/");
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (!isWanted(pathOf(name)) || /(^|\/)(__MACOSX|node_modules)\//.test(pathOf(name))) return false;
    size += originalSize;
    if (size > MAX_BYTES) throw tooLarge();
    return true;
  };
  try {
    const entries = Object.entries(unzipSync(bytes, { filter }));
    return entries.map(([name, data]) => [pathOf(name), decodeText(data)]);
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`${chosen.name} was not opened: the zip is damaged.`);
  }
}

function readRun(path: string, text: string): SavedStory {
  try {
    return parseFile(text);
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${(error as Error).message}.`);
  }
}
