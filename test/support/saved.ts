import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { folderWith, ROOT } from "./cli.ts";

const VERSION_1 = join(ROOT, "test/trace/version-1");

/** For each kind of failure, a spec `kind.ts` and its counterexample `kind.json`. */
export const SAVED = Object.fromEntries(
  readdirSync(VERSION_1).map((name) => [name, readFileSync(join(VERSION_1, name), "utf8")]),
);

/** Makes a new folder with these files the current one, for the rest of the test. */
export function enterFolder(files = SAVED, subfolder = ".") {
  const [before, folder] = [process.cwd(), folderWith(files)];
  process.chdir(join(folder, subfolder));
  onTestFinished(() => process.chdir(before));
  return folder;
}

export function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  expect(text).toContain(from);
  writeFileSync(file, text.replace(from, to));
}

/** The first counterexample of a result. */
export function foundIn(result) {
  const found = result.properties.find(({ counterexample }) => counterexample);
  if (!found) throw new Error(`no counterexample: ${JSON.stringify(result)}`);
  return { property: found.name, ...found.counterexample };
}
