// Saving to the user's disk, and opening from it.
import { strToU8, zipSync } from "fflate";
import type { Provenance, SavedStory } from "../../../../trace/file.ts";
import { baseName, type Project, placed, slug } from "../../project.ts";
import { continues, projectSchema, type SharedWork, withRun } from "../../work.ts";
import { type Invocation, runFile, zipFiles } from "../../work-zip.ts";
import { abandon } from "./jobs.ts";
import { issued, openEntry, openShared, publicPart, update } from "./projects.ts";
import { readChosen } from "./read-files.ts";
import {
  basis,
  complain,
  content,
  dialog,
  file,
  gallery,
  notice,
  project,
  report,
  run,
  runs,
  settings,
  showRun,
  step,
  whyOutOfDate,
  work,
} from "./state.ts";

function download(name: string, data: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([data as BlobPart], { type: "application/octet-stream" }));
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

/** What a link or a zip holds. A run may show a hidden property by its name, or by where it fails. */
export function sharedWork(): SharedWork {
  const [shared, shown] = [publicPart(), run.value];
  const others = runs.value.filter((kept) => !shown || !continues(shown, kept));
  const all = "assignment" in shared && !issued() ? [] : [...others, ...(shown ? [shown] : [])];
  return { project: shared, settings: settings.value, runs: all, step: shown ? step.value : undefined };
}

/** A zip has all of a spec's files. An assignment's are not in it, so that goes by its name. */
export function invocation(): Invocation {
  const { name, spec, automaton } = project.value;
  const { command = "npx ringleader" } = content;
  return { command, spec: issued()?.provenance?.spec ?? { name, file: spec }, automaton };
}

export function saveProject(): void {
  saveZip(
    slug(project.value.name),
    zipFiles(sharedWork(), invocation(), (each) => whyOutOfDate(each.basis)),
  );
}

/** Once a spec is edited, the run names its file in the saved zip, and no longer the bundled one. */
function provenance(): Provenance {
  const { original, project } = work.value;
  const { files, spec, automaton } = project;
  const isIntact =
    original?.spec === spec &&
    original.automaton === automaton &&
    Object.keys(original.files).every((path) => path === automaton || files[path] === original.files[path]);
  return (isIntact && original.provenance) || invocation();
}

export function saveRun(): void {
  if (run.value === undefined) return;
  const { name, text } = runFile(provenance(), run.value);
  download(name, text);
}

export async function openFiles(chosen: readonly File[]): Promise<void> {
  dialog.value = undefined;
  try {
    // All is read before anything is opened, so that a bad file changes nothing.
    const { whole, files, saved } = await readChosen(chosen);
    const hasCode = Object.keys(files).length > 0 || saved.length === 0;
    if (hasCode) openShared(whole ?? loose(files), "Opened as a new project.");
    for (const [place, each] of saved.entries()) openRun(each, hasCode || place > 0);
  } catch (error) {
    complain(error);
  }
}

/** A run is shown beside its own code, where the gallery has that, and otherwise beside the code that is open. */
function openRun({ spec, automaton, sandboxed, story }: SavedStory, hasCode: boolean): void {
  const fits = ({ spec: own, automaton: other }: Provenance) =>
    (spec.file ? own.file === spec.file : own.name === spec.name) && Boolean(other) === Boolean(automaton);
  const isOpen = hasCode || fits(provenance()) || spec.file === project.value.spec;
  const entry = isOpen ? undefined : gallery.value.find(({ provenance }) => provenance && fits(provenance));
  if (entry) openEntry(entry);
  abandon();
  report.value = undefined;
  const opened = { story, sandboxed, basis: { settings: basis.value.settings } };
  update({ runs: withRun(runs.value, opened) });
  showRun(opened);
  if (isOpen || entry) return;
  notice.value = {
    text: `This is a run of ${automaton ?? spec.file ?? spec.name}: open that too, to drive it.`,
  };
}

/** Files that join the open project are checked on its network. */
function loose(files: Project["files"]): SharedWork {
  const joined = placed(files, projectSchema.parse(project.value), file.value);
  const isPart = Object.keys(joined.files).length > Object.keys(files).length;
  return { project: joined, settings: isPart ? settings.value : {}, runs: [] };
}
