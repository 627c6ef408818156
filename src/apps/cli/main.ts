#!/usr/bin/env node
// Node gives signals only to the main thread's event loop, which a search would block.
// So the commands that report what they have covered run in a second thread, and this one listens.
import { isMainThread, Worker } from "node:worker_threads";
import { interruptFlag } from "../../platform/interrupt-flag.ts";
import { loadCommand } from "./load-command.ts";

const SEARCHES = ["check", "costs", "fuzz", "run", "validate"];
/** A further signal this long after the first ends the process. One sooner may be npm passing on the same one. */
const KILL_AFTER_MILLISECONDS = 2000;

const argv = process.argv.slice(2);
if (isMainThread && SEARCHES.includes(argv[0]) && !argv.includes("--watch")) runInThread();
else loadCommand(__dirname);

function runInThread(): void {
  const thread = new Worker(__filename, { argv, stdout: true, stderr: true });
  let firstAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      Atomics.store(interruptFlag, 0, 1);
      thread.postMessage(signal);
      firstAt ??= Date.now();
      if (Date.now() - firstAt > KILL_AFTER_MILLISECONDS) process.kill(process.pid, "SIGKILL");
    });
  }
  thread.on("error", (error) => {
    console.error(`error: ${error.message}`);
    process.exit(2);
  });
  thread.on("exit", (code) => process.exit(code));
}
