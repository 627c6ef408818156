import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { here, timed } from "./measure.js";

const scratch = mkdtempSync(join(tmpdir(), "ringleader-spin-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A SPIN model in a scratch folder: `pan` times the search alone, and `whole` also generating and compiling. */
export function spinModel(file, defines, hashBits, { reduced = false } = {}) {
  const folder = mkdtempSync(join(scratch, "model-"));
  copyFileSync(here(`spin/${file}`), join(folder, file));
  const build = `spin ${defines} -a ${file} && gcc -O2 -DSAFETY ${reduced ? "" : "-DNOREDUCE"} -o pan pan.c`;
  const search = `./pan -n -w${hashBits}`;
  execFileSync("sh", ["-c", build], { cwd: folder, stdio: "pipe" });
  const measure = (command) => () => {
    const run = timed(["sh", "-c", command], folder);
    if (!run.stdout.includes("errors: 0")) throw new Error(`${file}: ${run.stdout}${run.stderr}`);
    return { ...run, states: Number(/(\d+) states, stored/.exec(run.stdout)[1]) };
  };
  return { pan: measure(search), whole: measure(`${build} && ${search}`) };
}
