import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { bundledAssignments } from "../../platform/load-assignment.ts";
import { bundledNames, fileOfSpec } from "../../platform/load-spec.ts";
import { readSources } from "../../platform/sandbox/read-sources.ts";
import { displayPath } from "../../platform/source-locations.ts";
import { WatchedFiles } from "../../platform/watched-files.ts";
import { plain } from "../../report/text.ts";
import { EXIT_CODES } from "./output.ts";

/** The progress bar turns wrapping off, and a check that is killed cannot turn it on again. */
const RESET_LINE = "\r\x1b[K\x1b[?7h";

export function watch(
  specs: readonly string[],
  { automaton, graph }: { automaton?: string; graph?: string },
): Promise<void> {
  const modules = [
    ...(specs.length > 0 ? specs : bundledNames()).map(fileOfSpec),
    ...(automaton ? [automaton] : []),
  ];
  return repeat("checking", () => WatchedFiles.of(modules, graph ? [graph] : []));
}

/** Students' files are only looked at here. Bundling them would follow whatever they import. */
export async function watchGrade(
  assignment: string,
  paths: readonly string[],
  { out }: { readonly out?: string },
): Promise<void> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UserError(`there is no file or folder ${missing}`);
  const modules = bundledAssignments().includes(assignment) ? [] : [assignment];
  return repeat("grading", () => WatchedFiles.of(modules, [], () => submittedFiles(paths, out)));
}

/** Each run is a process of its own, so that a save can end it even while a handler spins. */
async function repeat(doing: string, watched: () => Promise<WatchedFiles>): Promise<void> {
  const args = [...process.execArgv, ...process.argv.slice(1).filter((word) => word !== "--watch")];
  const controller = new AbortController();
  const stop = controller.signal;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => controller.abort());
  while (!stop.aborted) {
    const files = await watched();
    const child = spawn(process.execPath, args, { stdio: "inherit" });
    const ended = once(child, "exit").then(([code]) => {
      process.exitCode = code ?? EXIT_CODES.inconclusive;
      if (!child.killed && !stop.aborted) console.error("\nWatching for changes. Ctrl-C stops.");
    });
    const saved = (await files.nextSave(stop)).map((path) => displayPath(path));
    if (stop.aborted && child.kill("SIGINT"))
      await Promise.race([ended, sleep(2000, undefined, { ref: false })]);
    if (child.kill("SIGKILL") && process.stderr.isTTY) process.stderr.write(RESET_LINE);
    await ended;
    if (!stop.aborted) console.error(`\n${plain(listed(saved))} changed: ${doing} again.\n`);
  }
}

const CODE = /\.([cm]?[jt]s|json|zip)$/i;

/** The files whose change could change a grade: those given, what they import, and the code in a folder. */
function submittedFiles(paths: readonly string[], out = "grades"): string[] {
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
