import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { loadAssignment } from "../../platform/load-assignment.ts";
import { plain } from "../../report/text.ts";
import { gradeIntake } from "../commands/grade.ts";
import { readSubmissions } from "../course/intake/intake.ts";
import { type Kit, kitFor } from "../kit/kit.ts";
import { materialsOf } from "../kit/materials.ts";
import { print } from "./output.ts";

export async function kit(source: string, { out }: { readonly out: string }): Promise<void> {
  const found = existsSync(out) && statSync(out);
  // Whatever is there would go out to the students with it.
  if (found && !(found.isDirectory() && readdirSync(out).every((name) => name === ".git")))
    throw new UserError(
      `${out} exists and is not an empty folder, so nothing was written. Give --out a new one`,
    );
  const loaded = await loadAssignment(source);
  const made = await kitFor(loaded);
  // The starter is graded, since that finds a solution however it is written.
  const { starterFile } = materialsOf(loaded, "kit");
  const [{ score, maxScore }] = (await gradeIntake(loaded, await readSubmissions([starterFile]), {}))
    .submissions;
  if (score === maxScore && maxScore > 0)
    throw new UserError(
      `${starterFile} gets full marks, so it is a solution. Take out what students are to write`,
    );
  write(made, out);
  const lines = [
    `Wrote the kit to ${out}. A student fills in ${made.starter}, and runs "npm test" there.`,
    `Of your files, it holds ${listed(made.given)}, with their comments, except in files that the assignment imports.`,
    `Of your other code, it holds the visible rules${made.names.length > 0 ? `, with ${listed(made.names)}` : ""}.`,
  ];
  print(lines.map(plain));
}

/** Half a kit is taken away again, so that it neither goes out nor blocks the next try. */
function write({ texts, copies }: Kit, out: string): void {
  const placed = (path: string) => {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    return join(out, path);
  };
  try {
    for (const [path, text] of Object.entries(texts)) writeFileSync(placed(path), text);
    for (const [path, from] of copies) copyFileSync(from, placed(path));
  } catch (error) {
    const tops = new Set([...Object.keys(texts), ...copies.keys()].map((path) => path.split("/")[0]));
    if (existsSync(out)) for (const top of tops) rmSync(join(out, top), { recursive: true, force: true });
    throw new UserError(`cannot write to ${out}: ${(error as Error).message}. Nothing was written`);
  }
}
