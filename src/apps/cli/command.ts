// Runs the command, in whichever thread `main.ts` has chosen.
import "../../platform/thread-streams.ts";
import "../../platform/console-to-stderr.ts";
import { parentPort } from "node:worker_threads";
import { CommanderError } from "commander";
import { describeThrown, stackOf, UserError } from "../../model/base/errors.ts";
import { noticeInterrupt } from "../../platform/interrupt.ts";
import { supplyBuiltIns } from "../../usercode/built-ins.ts";
import { EXIT_CODES, exitWithError, onOutputError } from "./output.ts";
import { program } from "./program.ts";

supplyBuiltIns();

// The main thread sends word of a signal.
parentPort?.on("message", noticeInterrupt).unref();

process.stdout.on("error", onOutputError);
// Progress and notices that cannot be written must not cost the results.
process.stderr.on("error", () => {});

// Node would exit with 1, which here means a violation.
process.on("uncaughtException", fail);

// A handler is run many times, so a promise that it leaves to fail is reported once, whatever the verdicts.
process.once("unhandledRejection", async (reason) => {
  process.on("unhandledRejection", () => {});
  exitWithError();
  const where = (await import("../../platform/source-locations.ts")).locate({ stack: stackOf(reason) });
  console.error(where ? `${where}: a promise failed with ${JSON.stringify(describeThrown(reason))}` : reason);
});

program
  .parseAsync()
  .catch(fail)
  // A timer that a user's file has left running must not keep the command alive. This one does not do so itself.
  .then(() => process.stdout.write("", () => setTimeout(() => process.exit(), 200).unref()));

function fail(error: unknown): void {
  if (!(error instanceof CommanderError))
    console.error(error instanceof UserError ? `error: ${error.message}` : error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_CODES.error;
}
