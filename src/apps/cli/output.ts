// Where a command's results go. Even --help loads this file, so it imports nothing of the engine.
import { fstatSync, writeFileSync } from "node:fs";
import type { Verdict } from "../../model/verdict.ts";
import { replaceFile } from "../../platform/files.ts";
import { plain } from "../../report/text.ts";

export const EXIT_CODES: Record<Verdict, number> = {
  holds: 0,
  sampled: 0,
  refuted: 0,
  violated: 1,
  error: 2,
  inconclusive: 3,
};

export const COLOURED = process.stdout.hasColors?.() ?? false;

const PAGE = { name: "a page", fits: (content: Buffer) => /^\s*<(!doctype|html)/i.test(String(content)) };

export function print(lines: readonly string[]): void {
  writeOut(`${lines.join("\n")}\n`);
}

/** Node's own stream drops what a nearly full disk leaves unwritten, and raises no error. So a file is written directly. */
export function writeOut(text: string): void {
  try {
    if (fstatSync(1).isFile()) writeFileSync(1, text);
    else process.stdout.write(text);
  } catch (error) {
    onOutputError(error as Error);
  }
}

export function writeHtml(file: string, page: string): void {
  replaceFile(file, PAGE, page);
  console.error(plain(`Wrote ${file}`));
}

let hasLostOutput = false;

export function onOutputError(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may stop early, and has then had all that it wanted.
  if (error.code === "EPIPE" || hasLostOutput) return;
  hasLostOutput = true;
  console.error(`error: cannot write to standard output: ${error.message}`);
  exitWithError();
}

/** Makes the exit code that of an error, whatever verdicts are still to come. */
export function exitWithError(): void {
  process.on("exit", () => {
    process.exitCode = EXIT_CODES.error;
  });
}
