// The commands that write what an instructor hands out, and what a student hands in.
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { quietly, UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { replaceFile } from "../../platform/files.ts";
import { loadAssignment } from "../../platform/load-assignment.ts";
import { readSources } from "../../platform/sandbox/read-sources.ts";
import { plain } from "../../report/text.ts";
import { PROJECT_MANIFEST } from "../course/intake/item.ts";
import { handoutText } from "../kit/handout.ts";
import { materialsOf, nameOf } from "../kit/materials.ts";
import { handInFiles } from "../playground/hand-in.ts";
import { print } from "./output.ts";

export async function kit(source: string, { out }: { readonly out: string }): Promise<void> {
  const found = existsSync(out) && statSync(out);
  // Whatever is there would go out to the students with it.
  if (found && !(found.isDirectory() && readdirSync(out).every((name) => name === ".git")))
    throw new UserError(
      `${out} exists and is not an empty folder, so nothing was written. Give --out a new one`,
    );
  // These are slow to load, and a student's commands do without them.
  const { gradeIntake } = await import("../commands/grade.ts");
  const { readSubmissions } = await import("../course/intake/intake.ts");
  const loaded = await loadAssignment(source);
  const made = await (await import("../kit/kit.ts")).kitFor(loaded);
  // The starter is graded, since that finds a solution however it is written.
  const { starterFile } = materialsOf(loaded, "kit");
  const [{ score, maxScore }] = (await gradeIntake(loaded, await readSubmissions([starterFile]), {}))
    .submissions;
  if (score === maxScore && maxScore > 0)
    throw new UserError(
      `${starterFile} gets full marks, so it is a solution. Take out what students are to write`,
    );
  writeNew(out, made.texts, made.copies);
  const lines = [
    `Wrote the kit to ${out}. A student fills in ${made.starter}, and runs "npm test" there.`,
    `Of your files, it holds ${listed(made.given)}, with their comments, except in files that the assignment imports.`,
    `Of your other code, it holds the visible rules${made.names.length > 0 ? `, with ${listed(made.names)}` : ""}.`,
  ];
  print(lines.map(plain));
}

/**
 * Writes none of the files if one is in the way. After a failure it removes them all, so that half a kit neither goes
 * out nor blocks the next try.
 */
function writeNew(
  out: string,
  texts: Record<string, string>,
  copies: ReadonlyMap<string, string> = new Map(),
): void {
  const tops = new Set(
    [...Object.keys(texts), ...copies.keys()].map((path) => join(out, path.split("/")[0])),
  );
  const taken = [...tops].find((path) => quietly(() => lstatSync(path)));
  if (taken) throw new UserError(`${taken} exists already, so nothing was written. Move it, or give --out`);
  const placed = (path: string) => {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    return join(out, path);
  };
  try {
    for (const [path, text] of Object.entries(texts)) writeFileSync(placed(path), text);
    for (const [path, from] of copies) copyFileSync(from, placed(path));
  } catch (error) {
    for (const top of tops) quietly(() => rmSync(top, { recursive: true }));
    throw new UserError(`cannot write to ${out}: ${(error as Error).message}. Nothing was written`);
  }
}

/** Writes the starter.ts and handout.md that lie beside an assignment's file, under its spec's name. */
export async function init(source: string, { out = "." }: { readonly out?: string }): Promise<void> {
  const loaded = await loadAssignment(source);
  const { name, ...materials } = materialsOf(loaded, "init");
  // The student needs the assignment's own file beside the starter.
  const own = basename(source) === `${name}.ts` ? `my-${name}.ts` : `${name}.ts`;
  const [starter, handout] = [join(out, own), join(out, `${name}.md`)];
  const usage = { command: "npx ringleader", assignment: basename(source), starter: own };
  writeNew(out, {
    [own]: materials.starter,
    [`${name}.md`]: handoutText(materials.handout, loaded.assignment, usage),
  });
  print([
    `Wrote ${starter} and ${handout}. Read the handout, fill in the starter, and then run:`,
    `  npx ringleader grade ${source} ${starter}`,
  ]);
}

const HAND_IN = { name: "an earlier hand-in", fits: (content: Buffer) => content.includes(PROJECT_MANIFEST) };

export async function handIn(source: string, file: string, flags: { readonly out?: string }): Promise<void> {
  const name = nameOf((await loadAssignment(source)).assignment);
  const { entry, files } = readSources(file);
  const texts = handInFiles({ assignment: `${name} assignment`, automaton: entry, files });
  const { out = `${name}-hand-in.zip` } = flags;
  const entries = Object.entries(texts).map(([path, text]) => [path, strToU8(text)]);
  replaceFile(out, HAND_IN, zipSync(Object.fromEntries(entries)));
  print([plain(`Wrote ${out}, with ${listed(Object.keys(files))}. Hand in that zip as it is.`)]);
}

const AUTOGRADER = { name: "an autograder", fits: (content: Buffer) => content.includes("run_autograder") };

export async function autograder(
  assignment: string,
  { out, entry }: { out: string; entry?: string },
): Promise<void> {
  const { autograderZip } = await import("../course/autograder.ts");
  replaceFile(out, AUTOGRADER, await autograderZip(await loadAssignment(assignment), entry));
  print([plain(`Wrote ${out}. Upload it to Gradescope under "Configure Autograder".`)]);
}
