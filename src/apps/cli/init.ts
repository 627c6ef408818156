import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { UserError } from "../../model/base/errors.ts";
import { writeAtomically } from "../../platform/files.ts";
import { loadAssignment } from "../../platform/load-assignment.ts";
import { handoutText } from "../kit/handout.ts";
import { materialsOf } from "../kit/materials.ts";
import { print } from "./output.ts";

/** Writes the starter.ts and handout.md that lie beside an assignment's file, under its spec's name. */
export async function init(source: string, { out = "." }: { readonly out?: string }): Promise<void> {
  const loaded = await loadAssignment(source);
  const { name, ...materials } = materialsOf(loaded, "init");
  // The student needs the assignment's own file beside the starter.
  const own = basename(source) === `${name}.ts` ? `my-${name}.ts` : `${name}.ts`;
  const [starter, handout] = [join(out, own), join(out, `${name}.md`)];
  const usage = { command: "npx ringleader", assignment: basename(source), starter: own };
  writeNew(out, [
    [starter, materials.starter],
    [handout, handoutText(materials.handout, loaded.assignment, usage)],
  ]);
  print([
    `Wrote ${starter} and ${handout}. Read the handout, fill in the starter, and then run:`,
    `  npx ringleader grade ${source} ${starter}`,
  ]);
}

/** Writes none of them if one is in the way, or cannot be written. */
function writeNew(folder: string, files: readonly (readonly [path: string, text: string])[]): void {
  const written: string[] = [];
  try {
    mkdirSync(folder, { recursive: true });
    const [taken] = files.find(([path]) => lstatSync(path, { throwIfNoEntry: false })) ?? [];
    if (taken) throw new UserError(`${taken} exists already, so nothing was written. Move it, or give --out`);
    for (const [path, text] of files) {
      writeAtomically(path, text);
      written.push(path);
    }
  } catch (error) {
    for (const path of written) rmSync(path);
    throw error instanceof UserError
      ? error
      : new UserError(`cannot write to ${folder}: ${(error as Error).message}. Nothing was written`);
  }
}
