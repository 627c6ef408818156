// Work as the files of a zip, which both the page and the command can use.
import { UserError } from "../../model/base/errors.ts";
import { fileText, type Provenance } from "../../trace/file.ts";
import { PROJECT_MANIFEST as MANIFEST } from "../course/intake/item.ts";
import { baseName, type Project, slug } from "./project.ts";
import { flagsOf, type Settings } from "./settings.ts";
import { type Run, readRun, type SharedWork, settingsSchema, sharedSchema } from "./work.ts";

type Files = Project["files"];

/** How the command finds the code of a project. */
export interface Invocation extends Provenance {
  readonly command: string;
}

/** Double quotes mean the same in every shell, as long as nothing inside them is expanded. */
function quoted(word: string): string {
  if (/^[\w./-]+$/.test(word)) return word;
  return /^[^"$`\\!%]*$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that gives the page's verdict. */
export function checkCommand({ command, spec, automaton }: Invocation, settings: Settings): string {
  const standIn = automaton === undefined ? [] : ["--automaton", `./${automaton}`];
  const words = [spec.file === undefined ? spec.name : `./${spec.file}`, ...standIn, ...flagsOf(settings)];
  return `${command} check ${words.map(quoted).join(" ")}`;
}

export function runFile({ spec, automaton }: Provenance, { story, sandboxed }: Run) {
  const { text, checksum } = fileText({ spec, automaton, ...(sandboxed && { sandboxed: true }), story });
  return { name: `${slug(spec.name)}-${slug(story.failure?.property ?? "run")}-${checksum}.json`, text };
}

/** `caveatOf` says why a run may not be one of these files. */
export function zipFiles(
  { project, settings, runs, step }: SharedWork,
  invocation: Invocation,
  caveatOf: (run: Run) => string | undefined,
): Files {
  const { files, ...rest } = sharedSchema.parse(project);
  const saved = runs.map((run) => {
    const { name, text } = runFile(invocation, run);
    return { run, path: `runs/${name}`, text };
  });
  const listed = saved.map(({ run, path }) => ({ path, basis: run.basis }));
  const commands = [
    "# Unpack these files where Ringleader is installed, or into your kit, and run these commands there.",
    "\n# This gives the verdict of the playground's Check.",
    checkCommand(invocation, settings),
    ...saved.flatMap(({ run, path }) => [
      `\n# This repeats a saved run. ${caveatOf(run) ?? ""}`.trimEnd(),
      `${invocation.command} replay ${path}`,
    ]),
  ];
  if (Object.hasOwn(files, MANIFEST))
    throw new UserError(`A zip needs the name ${MANIFEST}. Rename that file.`);
  return {
    ...files,
    ...Object.fromEntries(saved.map(({ path, text }) => [path, text])),
    "COMMANDS.txt": `${commands.join("\n")}\n`,
    [MANIFEST]: JSON.stringify({ ...rest, order: Object.keys(files), settings, runs: listed, step }, null, 2),
  };
}

/** The work that a manifest among the files describes, if there is one. It may be in a folder. */
export function workIn(all: Files): SharedWork | undefined {
  const manifests = Object.keys(all).filter((path) => baseName(path) === MANIFEST);
  if (manifests.length === 0) return undefined;
  const folder = manifests.toSorted((a, b) => a.length - b.length)[0].slice(0, -MANIFEST.length);
  const outside = Object.keys(all).find((path) => !path.startsWith(folder));
  if (outside) throw new UserError(`Nothing was opened: ${outside} lies outside the project in ${folder}.`);
  const inside = new Map(Object.entries(all).map(([path, text]) => [path.slice(folder.length), text]));
  try {
    const { order = [], settings: given = {}, runs = [], step, ...rest } = JSON.parse(all[folder + MANIFEST]);
    const settings = settingsSchema.parse(given) as Settings;
    // Someone may well have deleted a run.
    const listed = (runs as { path: string }[]).filter(({ path }) => inside.has(path));
    const kept = listed.map((run) => readRun({ ...run, file: inside.get(run.path) }, settings));
    for (const path of [MANIFEST, ...listed.map((run) => run.path)]) inside.delete(path);
    const ordered = (order as string[]).filter((path) => inside.has(path)).map((path) => [path, ""]);
    const project = sharedSchema.parse({ ...rest, files: Object.fromEntries([...ordered, ...inside]) });
    return { project, settings, runs: kept, step: Number.isInteger(step) ? step : undefined };
  } catch {
    throw new UserError(
      `Nothing was opened: its ${MANIFEST} or a run is damaged, or a file that it names is missing.`,
    );
  }
}
