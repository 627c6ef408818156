import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readSources } from "../../platform/sandbox/read-sources.ts";

const CODE = /\.([cm]?[jt]s|json|zip)$/i;

/** The files whose change could change a grade: those given, what they import, and the code in a folder. */
export function submittedFiles(paths: readonly string[], out = "grades"): string[] {
  const under = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = resolve(folder, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
      if (!entry.isDirectory()) return CODE.test(entry.name) ? [path] : [];
      // Grading writes there, and must not set itself off.
      return path === resolve(out) || existsSync(join(path, "feedback")) ? [] : under(path);
    });
  return paths.flatMap((path) => {
    try {
      if (statSync(path).isDirectory()) return under(path);
      const imported = /\.zip$/i.test(path) ? [] : Object.keys(readSources(path).files);
      return [resolve(path), ...imported.map((file) => resolve(dirname(path), file))];
    } catch {
      // An editor may be in the middle of saving, and grading reports what stays unreadable.
      return [resolve(path)];
    }
  });
}
