import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { UserError } from "../../model/base/errors.ts";
import { fileSize, isInside } from "../../platform/files.ts";
import { bundledAssignments } from "../../platform/load-assignment.ts";
import { bundledNames, SPECS } from "../../platform/load-spec.ts";
import { PACKAGE_ROOT } from "../../platform/package-root.ts";
import { importedBy } from "../../platform/sandbox/imported-by.ts";
import { MAX_FILE_BYTES, sourceText } from "../../platform/sandbox/read-sources.ts";
import { relativePath } from "../../platform/source-locations.ts";
import { type GalleryEntry, isCode } from "./project.ts";

const EXAMPLES = join(PACKAGE_ROOT, "examples");
const FIRST = "first-bug";

/** Every example, assignment starter and bundled spec. The first has a bug that is quick to find. */
export function bundledGallery(): GalleryEntry[] {
  if (!existsSync(EXAMPLES))
    throw new UserError("a kit has its playground ready made, and serves no other. Open its playground.html");
  const examples = exampleFiles().map(exampleEntry);
  return [
    ...examples.filter(({ name }) => name === FIRST).map((entry) => ({ ...entry, group: "Start here" })),
    ...bundledAssignments().map(assignmentEntry),
    ...examples.filter(({ name }) => name !== FIRST),
    ...bundledNames().map(specEntry),
  ];
}

/** The comment at the top of a template's automaton describes it. */
export function templates(): GalleryEntry[] {
  return ["Rounds", "Messages", "Machine"].map((name) => {
    const folder = join(PACKAGE_ROOT, "templates", name.toLowerCase());
    const { files } = readFiles([join(folder, "spec.ts")], folder);
    const [[first, text]] = Object.entries(files).filter(([path]) => path !== "spec.ts");
    return { name, description: commentAtop(text), spec: "spec.ts", files: { [first]: text, ...files } };
  });
}

function exampleFiles(): string[] {
  const paths = readdirSync(EXAMPLES, { recursive: true }).map((path) => join(EXAMPLES, String(path)));
  const isSpec = (file: string) =>
    !/^(automaton|machine)\./.test(basename(file)) && /^export default/m.test(readFileSync(file, "utf8"));
  const order = (file: string) => file.replace(/spec\.ts$/, "");
  return paths
    .filter((file) => file.endsWith(".ts") && isSpec(file))
    .sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

function exampleEntry(file: string): GalleryEntry {
  const [folder, stem] = [basename(dirname(file)), basename(file, ".ts")];
  const name = stem === "spec" ? folder : `${folder}/${stem}`;
  const entry = entryOf(file);
  // A draft is kept under its entry's name, so no two may share one.
  const shown = bundledNames().includes(name) ? `${name} example` : name;
  return { ...entry, name: shown, group: "Examples", provenance: { spec: { name, file: entry.spec } } };
}

function specEntry(name: string): GalleryEntry {
  return { ...entryOf(join(SPECS, name, "spec.ts")), name, group: "Specs", provenance: { spec: { name } } };
}

function entryOf(file: string): Omit<GalleryEntry, "name"> {
  const { files, pathOf } = readFiles([file], PACKAGE_ROOT);
  const spec = pathOf(file);
  // A variant is about what it changes, and a plain spec about its automaton.
  // One from another folder may be imported only for its types, and editing it would change no verdict.
  const isOwn = (path: string) => isAutomatonFile(path) && dirname(path) === dirname(spec);
  const own = basename(file) === "spec.ts" ? Object.keys(files).find(isOwn) : undefined;
  const first = own ?? spec;
  const description = descriptionIn(files[spec]) ?? commentAtop(files[spec]) ?? commentAtop(files[first]);
  return { spec, description, files: { [first]: files[first], ...files } };
}

function assignmentEntry(name: string): GalleryEntry {
  const read = (file: string) => readFileSync(join(SPECS, name, file), "utf8");
  const assignment = join(SPECS, name, "assignment.ts");
  const { files, pathOf } = readFiles([assignment], PACKAGE_ROOT);
  const automaton = `${name}.ts`;
  return {
    name: `${name} assignment`,
    group: "Assignments",
    description: descriptionIn(read("spec.ts")),
    files: { [automaton]: read("starter.ts"), [`${name}.md`]: read("handout.md"), ...files },
    spec: pathOf(assignment),
    automaton,
    graded: true,
    folded: Object.keys(files).filter(isAutomatonFile),
    provenance: { spec: { name }, automaton },
  };
}

const isAutomatonFile = (path: string) => /\/(automaton|machine)\.ts$/.test(path);

const descriptionIn = (text: string) => /\bdescription:\s*"([^"\n]+)"/.exec(text)?.[1];

/** The first sentence of the comment at the top of a file. */
function commentAtop(text: string): string | undefined {
  const lines = /^(\/\/.*\r?\n)+/.exec(text)?.[0];
  return lines
    ?.replace(/\s*\/\/\s*/g, " ")
    .trim()
    .split(/\.(?:\s|$)/)[0];
}

/**
 * Some files and the code that they import, read but not run. `pathOf` gives a file's key, which is its path from
 * `from`, or from the nearest folder above that holds them all.
 */
export function readFiles(entries: readonly string[], from: string) {
  const missing = entries.find((entry) => fileSize(entry) === undefined);
  if (missing) throw new UserError(`there is no file ${missing}`);
  const top = parse(resolve(entries[0])).root;
  const read = (path: string) => {
    if ((fileSize(join(top, path)) ?? 0) > MAX_FILE_BYTES)
      throw new UserError(`${relativePath(join(top, path))} is over ${MAX_FILE_BYTES / 1e6} MB`);
    return sourceText(readFileSync(join(top, path)));
  };
  const like = (path: string) => (isCode(path) && fileSize(join(top, path)) !== undefined ? [path] : []);
  const found = entries
    .flatMap((entry) => Object.entries(importedBy(relativePath(resolve(entry), top), like, read)))
    .map(([path, text]) => [join(top, path), text]);
  let root = resolve(from);
  while (root !== parse(root).root && found.some(([file]) => !isInside(root, file)))
    root = resolve(root, "..");
  const pathOf = (file: string) => relativePath(resolve(file), root);
  const files: Record<string, string> = Object.fromEntries(found.map(([file, text]) => [pathOf(file), text]));
  return { files, pathOf };
}
