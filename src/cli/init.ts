import { lstatSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { type Assignment, MAX_UID } from "../model/assignment.ts";
import { fileSize } from "../node/file-size.ts";
import { bundledAssignments, loadAssignment } from "../node/load-assignment.ts";
import { SPECS } from "../node/load-spec.ts";
import { writeAtomically } from "../node/write-atomically.ts";
import { print } from "./output.ts";

/** Writes the starter.ts and handout.md that lie beside an assignment's file, under its spec's name. */
export async function init(source: string, { out = "." }: { readonly out?: string }): Promise<void> {
  const { assignment } = await loadAssignment(source);
  const folder = bundledAssignments().includes(source) ? join(SPECS, source) : dirname(source);
  const name = assignment.spec.name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
  // The student needs the assignment's own file beside the starter.
  const own = basename(source) === `${name}.ts` ? `my-${name}.ts` : `${name}.ts`;
  const [starter, handout] = [join(out, own), join(out, `${name}.md`)];
  const text = [
    read(folder, "handout.md"),
    pointsOf(assignment),
    uidsOf(assignment),
    read(SPECS, assignment.spec.automaton.kind === "synchronous" ? "rounds.md" : "schedules.md"),
    read(SPECS, "handing-in.md").replace("ASSIGNMENT STARTER", () => `${basename(source)} ${own}`),
  ];
  writeNew(out, [
    [starter, read(folder, "starter.ts")],
    [handout, text.join("\n")],
  ]);
  print([
    `Wrote ${starter} and ${handout}. Read the handout, fill in the starter, and then run:`,
    `  npx ringleader grade ${source} ${starter}`,
  ]);
}

function read(folder: string, name: string): string {
  const path = join(folder, name);
  if (fileSize(path) === undefined)
    throw new UserError(`init needs a ${name} beside the assignment: there is no ${path}`);
  return readFileSync(path, "utf8");
}

function uidsOf({ scope }: Assignment): string {
  const { from, to } = scope.uids ?? { from: 0, to: MAX_UID };
  const range = scope.given
    ? "those of the given networks"
    : `whole numbers from ${grouped(from)} to ${grouped(to)}`;
  return `## Uids\n\nUids are ${range}.\n`;
}

function pointsOf({ points, hidden }: Assignment): string {
  const shown = Object.entries(points).filter(([name]) => !hidden.includes(name));
  const rows = shown.map(([name, worth]) => `| ${name.replaceAll("|", "\\|")} | ${worth} |\n`);
  const more = hidden.length > 0 ? "\nThere are hidden properties too.\n" : "";
  return `## Points\n\n| Property | Points |\n| --- | --- |\n${rows.join("")}${more}`;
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
