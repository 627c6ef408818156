import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { start } from "./cli.ts";
import { lcrFile, specFile } from "./files.ts";

/**
 * A spec whose search stands still at one ring of 5 nodes for as long as the file `gate` exists, so that a test can
 * act in the middle of a run. Each network is logged to the file `seen`. Both are in the searching process's folder.
 */
export const GATED = {
  gate: "",
  "lcr.ts": lcrFile(),
  "spec.ts": `${specFile(`automaton: lcr, scope: r.rings({ maxNodes: 6 }), properties: [r.atEnd("passes", passes), r.terminates()]`)}
import { appendFileSync, existsSync } from "node:fs";
import lcr from "./lcr.ts";
function passes({ network: { uids } }) {
  appendFileSync("seen", uids + "\\n");
  while (String(uids) === "1,3,5,2,4" && existsSync("gate")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  return true;
}`,
};

export const until = (assertion) => vi.waitFor(assertion, { timeout: 300_000, interval: 50 });

export function timesSeen(folder, ring) {
  const log = join(folder, "seen");
  return existsSync(log)
    ? readFileSync(log, "utf8")
        .split("\n")
        .filter((line) => line === ring).length
    : 0;
}

export const atGate = (folder) => until(() => expect(timesSeen(folder, "1,3,5,2,4")).toBeGreaterThan(0));

export const openGate = (folder) => rmSync(join(folder, "gate"));

/** Starts the command, and ends it with the test. */
export function launch(args, folder) {
  const run = start(args, folder);
  onTestFinished(async () => {
    run.child.kill("SIGKILL");
    await run.done;
  });
  return { ...run, says: (text) => until(() => expect(run.printed.stderr).toMatch(text)) };
}

/** All of a `--json` run that must not depend on where it ran. */
export const outcome = ({ code, stdout }) => ({ code, json: stdout.replace(/"seconds": [\d.]+/g, "") });
