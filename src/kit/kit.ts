import { realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import type { LoadedAssignment } from "../node/load-assignment.ts";
import { playgroundPage } from "../playground/page.ts";
import { readSources } from "../sandbox/read-sources.ts";
import { graderFiles, graderManifest } from "./grader-files.ts";
import { handoutText } from "./handout.ts";
import { materialsOf } from "./materials.ts";
import { GRADER, LAUNCHER, projectFiles } from "./project-files.ts";
import { studentCopy } from "./student-copy.ts";

export interface Kit {
  readonly starter: string;
  /** By path: the files that are made for it, and those that are copied from elsewhere. */
  readonly texts: Readonly<Record<string, string>>;
  readonly copies: ReadonlyMap<string, string>;
}

/** All that a student needs for an assignment, and nothing that gives it away. */
export async function kitFor(loaded: LoadedAssignment): Promise<Kit> {
  const { assignment, code } = loaded;
  const { name, starter: text, starterFile, handout: written } = materialsOf(loaded, "kit");
  if (assignment.spec.properties.every((property) => assignment.hidden.includes(property.name)))
    throw new UserError("every property is hidden, so a student could not grade anything. Show at least one");
  const helpers = helpersOf(starterFile, loaded);
  const starter = `${name}.ts` in helpers ? `my-${name}.ts` : `${name}.ts`;
  const handout = handoutText(written, assignment, {
    command: `node ${LAUNCHER}`,
    assignment: name,
    starter,
  });
  const work = { [starter]: text, ...helpers, [`${name}.md`]: handout };
  const rules = await studentCopy(code);
  refuseHiddenNames(assignment.hidden, { ...work, "the code of a visible property": rules });
  const rulesFile = `${GRADER}/specs/${name}/assignment.ts`;
  const texts = {
    ...work,
    ...projectFiles(name, starter),
    "playground.html": playgroundPage({
      gallery: [
        {
          name: `${name} assignment`,
          files: { ...work, [rulesFile]: rules },
          spec: rulesFile,
          automaton: starter,
          graded: true,
          folded: [rulesFile],
          provenance: { spec: { name }, automaton: starter },
        },
      ],
    }),
    [`${GRADER}/package.json`]: JSON.stringify(graderManifest(), null, 2),
    [rulesFile]: rules,
    [`${GRADER}/specs/${name}/spec.ts`]: 'export { default } from "./assignment.ts";\n',
  };
  const copies = new Map([...graderFiles()].map(([place, path]) => [`${GRADER}/${place}`, path]));
  return { starter, texts, copies };
}

/** The files that the starter imports. They go out whole, so none may be one that makes the assignment's parts. */
function helpersOf(starterFile: string, { code }: LoadedAssignment): Record<string, string> {
  const { entry, files } = readSources(starterFile);
  const { [entry]: _, ...helpers } = files;
  const { sources }: { sources: string[] } = JSON.parse(code.map);
  const used = new Set([code.file, ...sources.map((source) => resolve(dirname(code.file), source))]);
  for (const [path, text] of Object.entries(helpers)) {
    const file = resolve(dirname(starterFile), path);
    const isShared = used.has(file) || used.has(realpathSync(file));
    const makesParts = /^import (?!type\b)[^;]*["']ringleader["']/m.test(text);
    if (makesParts && (isShared || /\b(a?synchronous|assignment|spec)\s*[<(]/.test(text)))
      throw new UserError(
        `the starter imports ${join(dirname(starterFile), path)}, which may hold a solution or a hidden property. Move what the starter needs to a file of its own`,
      );
  }
  return helpers;
}

/** A name of one word, such as "terminates", may be there by chance, so it counts only in quotes. */
function refuseHiddenNames(hidden: readonly string[], texts: Record<string, string>): void {
  for (const [where, text] of Object.entries(texts)) {
    const name = hidden.find((each) => text.includes(/\s/.test(each) ? each : `"${each}"`));
    if (name !== undefined)
      throw new UserError(
        `${where} names the hidden property "${name}", so no kit was written. Take it out there`,
      );
  }
}
