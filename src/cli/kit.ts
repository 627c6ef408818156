import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { type Kit, kitFor } from "../kit/kit.ts";
import { loadAssignment } from "../node/load-assignment.ts";
import { plain } from "../report/text.ts";
import { print } from "./output.ts";

export async function kit(source: string, { out }: { readonly out: string }): Promise<void> {
  const found = existsSync(out) && statSync(out);
  // Whatever is there would go out to the students with it.
  if (found && !(found.isDirectory() && readdirSync(out).every((name) => name === ".git")))
    throw new UserError(
      `${out} exists and is not an empty folder, so nothing was written. Give --out a new one`,
    );
  const made = await kitFor(await loadAssignment(source));
  write(made, out);
  print([plain(`Wrote the kit to ${out}. A student fills in ${made.starter}, and runs "npm test" there.`)]);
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
