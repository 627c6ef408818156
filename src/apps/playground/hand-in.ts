// A student's work as it leaves the page or the kit. It names its assignment, and holds none of that one's files.
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { importedBy } from "../../platform/sandbox/imported-by.ts";
import { filesLike } from "../../platform/sandbox/resolve-import.ts";
import { isClutter, PROJECT_MANIFEST } from "../course/intake/item.ts";
import { isCode, type Project, reachedFrom } from "./project.ts";

export interface Answer {
  /** The name of the gallery's entry that it is for. */
  readonly assignment: string;
  readonly automaton: string;
  readonly files: Project["files"];
}

const MAKES_ASSIGNMENT = /\bimport\b[^;]*\bassignment\b[^;]*["']ringleader["']|\.assignment\s*[<(]/;

/** An assignment's files have its reference and its hidden properties. */
export function holdsAssignment({ graded, files }: Pick<Project, "graded" | "files">): boolean {
  return graded === true || Object.values(files).some((text) => MAKES_ASSIGNMENT.test(text));
}

/** The automaton and what it imports. A folded file is the reference, so importing it must earn nothing. */
export function gradedFiles({ files, spec, automaton = spec, folded = [] }: Project): Project["files"] {
  const like = filesLike(Object.keys(files).filter((path) => isCode(path) && !folded.includes(path)));
  return importedBy(automaton, like, (path) => files[path]);
}

export function answerIn(project: Project, assignment: string): Answer {
  const { spec, automaton } = project;
  if (automaton === undefined)
    throw new UserError(
      "These files hold an assignment's reference and hidden properties, so they stay here. Give students its kit.",
    );
  const files = gradedFiles(project);
  const shared = reachedFrom(spec, project.files).filter((path) => Object.hasOwn(files, path));
  if (shared.length > 0)
    throw new UserError(
      `The assignment's own files stay here, and ${automaton} needs ${listed(shared)}. Move what it needs to a file of its own.`,
    );
  return { assignment, automaton, files };
}

/** The files of the zip. Its manifest names the entry file, so that `grade` need not work that out. */
export function handInFiles({ files, ...manifest }: Answer): Project["files"] {
  const skipped = Object.keys(files).find(
    (path) => path === PROJECT_MANIFEST || path.split("/").some(isClutter),
  );
  if (skipped) throw new UserError(`${skipped} would not be read from a zip. Give it another name.`);
  return { ...files, [PROJECT_MANIFEST]: JSON.stringify(manifest, null, 2) };
}

/** The assignment with these files in place of its starter. One that is named like the assignment's own is left out. */
export function withAnswer(issued: Project, { automaton, files }: Answer): Project {
  const { [issued.automaton ?? ""]: _, ...others } = issued.files;
  const rules = reachedFrom(issued.spec, issued.files).map((path) => [path, issued.files[path]]);
  const { name, spec, graded, folded } = issued;
  const all = { ...files, ...others, ...files, ...Object.fromEntries(rules) };
  return { name, spec, graded, folded, automaton, files: all };
}
