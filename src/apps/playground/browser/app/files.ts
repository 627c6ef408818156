// Saving to the user's disk, and opening from it.
import { legacyHookDecode as decodeText } from "@exodus/bytes/encoding-lite.js";
import { strToU8, unzipSync, zipSync } from "fflate";
import { UserError } from "../../../../model/base/errors.ts";
import { fileText, type Provenance, type SavedStory } from "../../../../trace/file.ts";
import { parseFile } from "../../../../trace/file-schema.ts";
import { PROJECT_MANIFEST as MANIFEST } from "../../../course/intake/item.ts";
import type { Answer } from "../../hand-in.ts";
import { baseName, isCode, type Project, placed } from "../../project.ts";
import { isPlainPath, MAX_BYTES, projectSchema, sharedSchema } from "../../work-link.ts";
import { abandon } from "./jobs.ts";
import { keep, openEntry, openNew, showRecorded } from "./projects.ts";
import { complain, dialog, file, gallery, notice, project, report, run, work } from "./state.ts";

const slug = (name: string) => (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["run"]).join("-").slice(0, 60);

function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  dialog.value = undefined;
}

export function saveFile(): void {
  download(baseName(file.value), project.value.files[file.value]);
}

export function saveZip(name: string, files: Project["files"]): void {
  const entries = Object.entries(files).map(([path, text]) => [path, strToU8(text)]);
  download(`${name}.zip`, zipSync(Object.fromEntries(entries)));
}

export function saveProject(): void {
  const { files, ...manifest } = projectSchema.parse(project.value);
  const text = JSON.stringify({ ...manifest, order: Object.keys(files) }, null, 2);
  saveZip(slug(manifest.name), { ...files, [MANIFEST]: text });
}

/** Once a spec is edited, the run names its file in the saved zip, and no longer the bundled one. */
function provenance(): Provenance {
  const { original, project } = work.value;
  const { name, files, spec, automaton } = project;
  const isIntact = Object.keys(original?.files ?? {}).every(
    (path) => path === automaton || files[path] === original?.files[path],
  );
  return (isIntact && original?.provenance) || { spec: { name, file: spec }, automaton };
}

export function saveRun(): void {
  if (run.value === undefined) return;
  const { story, sandboxed } = run.value;
  const saved = { ...provenance(), ...(sandboxed && { sandboxed: true as const }), story };
  const { text, checksum } = fileText(saved);
  download(`${slug(saved.spec.name)}-${slug(story.failure?.property ?? "run")}-${checksum}.json`, text);
}

export async function openFiles(chosen: readonly File[]): Promise<void> {
  dialog.value = undefined;
  try {
    if (chosen.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) throw tooLarge();
    const texts = (await Promise.all(chosen.map(textsIn))).flat();
    const isRun = ([path, text]: string[]) =>
      /\.json$/i.test(path) &&
      path !== MANIFEST &&
      (texts.length === 1 || text.includes('"ringleader-counterexample"'));
    // All is read before anything is opened, so that a bad file changes nothing.
    const [saved] = texts.filter(isRun).map(([path, text]) => readRun(path, text));
    const code = texts.filter((each) => !isRun(each));
    if (code.length > 0 || saved === undefined) {
      openNew(projectFrom(Object.fromEntries(code)), "Opened as a new draft.");
      keep();
    }
    if (saved) openRun(saved, code.length > 0);
  } catch (error) {
    complain(error);
  }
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
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (!isWanted(name) || /(^|\/)(__MACOSX|node_modules)\//.test(name)) return false;
    size += originalSize;
    if (size > MAX_BYTES) throw tooLarge();
    return true;
  };
  try {
    return Object.entries(unzipSync(bytes, { filter })).map(([path, content]) => [path, decodeText(content)]);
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

/** A run is shown beside its own code, where the gallery has that, and otherwise beside the code that is open. */
function openRun({ spec, automaton, story }: SavedStory, hasCode: boolean): void {
  const fits = ({ spec: own, automaton: other }: Provenance) =>
    (spec.file ? own.file === spec.file : own.name === spec.name) && Boolean(other) === Boolean(automaton);
  const isOpen = hasCode || fits(provenance()) || spec.file === project.value.spec;
  const entry = isOpen ? undefined : gallery.value.find(({ provenance }) => provenance && fits(provenance));
  if (entry) openEntry(entry);
  abandon();
  report.value = undefined;
  showRecorded(story, spec.name);
  const advice =
    isOpen || entry
      ? ""
      : ` It is a run of ${automaton ?? spec.file ?? spec.name}: open that too, to drive it.`;
  notice.value = {
    text: `This is the run as it was recorded. Drive draws it as its spec does, and takes it over from any step.${advice}`,
  };
}

function projectFrom({ [MANIFEST]: manifest, ...files }: Project["files"]): Project | Answer {
  if (manifest === undefined) return placed(files, projectSchema.parse(project.value), file.value);
  try {
    const { order = [], ...rest } = JSON.parse(manifest);
    const known = (order as string[]).filter((path) => Object.hasOwn(files, path)).map((path) => [path, ""]);
    return sharedSchema.parse({ ...rest, files: { ...Object.fromEntries(known), ...files } });
  } catch {
    throw new UserError(`Nothing was opened: its ${MANIFEST} is damaged, or names a file that is missing.`);
  }
}
