import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function onPath(program: string): string {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
  if (!found) throw new Error(`These tests need \`${program}\` on the PATH`);
  return found;
}
