import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { inBuild, PACKAGE_ROOT } from "./build.ts";

export const ROOT = PACKAGE_ROOT;
export const bin = () => inBuild("cli/main.js");

/** A folder outside the checkout with these files in it, removed after the test. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Starts the command. `done` gives its exit code and what it printed. */
export function start(args, cwd, nodeFlags = []) {
  const child = spawn(process.execPath, [...nodeFlags, bin(), ...args], { cwd });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      printed[stream] += text;
    });
  }
  return { child, printed, done: once(child, "close").then(([code]) => ({ code, ...printed })) };
}

export function ringleader(args, cwd = folderWith(), nodeFlags = []) {
  return start(args, cwd, nodeFlags).done;
}
