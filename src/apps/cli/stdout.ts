import { fstatSync, writeFileSync } from "node:fs";

let reported = false;

/** Node's own stream drops what a nearly full disk leaves unwritten, and raises no error. So a file is written directly. */
export function writeOut(text: string): void {
  try {
    if (fstatSync(1).isFile()) writeFileSync(1, text);
    else process.stdout.write(text);
  } catch (error) {
    onOutputError(error as Error);
  }
}

/** Results that were lost make the command an error, whatever its verdicts. */
export function onOutputError(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may stop early, and has then had all that it wanted.
  if (error.code === "EPIPE" || reported) return;
  reported = true;
  console.error(`error: cannot write to standard output: ${error.message}`);
  process.on("exit", () => {
    process.exitCode = 2;
  });
}
