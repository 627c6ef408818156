import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { table } from "../dist/report/text.js";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Where a check that fails saves its run. */
export const SCRATCH = join(tmpdir(), "ringleader-bench");

const REPEATS = 3;

/** One whole process with its children, by GNU time: CPU and wall seconds, and peak bytes. */
export function timed(command, cwd, env = {}) {
  const { stdout, stderr, error } = spawnSync("/usr/bin/time", ["-f", "\n%U %S %e %M", ...command], {
    cwd,
    // Settings such as NODE_EXTRA_CA_CERTS make Node do work of its own before any script runs.
    env: { PATH: process.env.PATH, ...env },
    encoding: "utf8",
  });
  if (error)
    throw new Error("The benchmark needs GNU time and SPIN: apt-get install time spin gcc", { cause: error });
  const [user, system, wall, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { cpu: user + system, wall, bytes: kilobytes * 1024, stdout, stderr };
}

/** Our command. A run that does not pass has measured nothing. */
export function ours(...args) {
  return oursWith({}, ...args);
}

/** `env` sets the size of a model, and `verdict` is the one that is due if the model has a bug. */
export function oursWith({ env, verdict }, ...args) {
  const run = timed([process.execPath, here("../dist/cli/main.js"), ...args, "--json"], undefined, env);
  const [result] = JSON.parse(run.stdout).specs;
  const due = verdict ? [verdict] : ["holds", "sampled"];
  if (!due.includes(result.verdict)) throw new Error(`${args.join(" ")}: ${run.stdout}`);
  const total = (field) => result.sizes.reduce((sum, size) => sum + size[field], 0);
  return {
    ...run,
    seconds: result.seconds,
    instances: total("instances"),
    states: total("states"),
    transitions: total("transitions"),
  };
}

/** Runs the contenders in turn, several times, and keeps each one's median by `measure`. */
export function inTurn(contenders, measure = "cpu", repeats = REPEATS) {
  const rounds = Array.from({ length: repeats }, () => contenders.map((run) => run()));
  return contenders.map(
    (_, i) => rounds.map((round) => round[i]).sort((a, b) => a[measure] - b[measure])[repeats >> 1],
  );
}

export const megabytes = ({ bytes }) => Math.round(bytes / 2 ** 20);

export function printTable(title, rows) {
  console.log(`\n${title}\n\n${table(rows.map((row) => row.map(String))).join("\n")}`);
}

export const descending = (n) => Array.from({ length: n }, (_, i) => n - i).join(",");

export const cycle = (n) => `${Array.from({ length: n }, (_, i) => i + 1).join("-")}-1`;
