// What a random run costs for each step, as the network grows.
import { basename } from "node:path";
import { here, megabytes, ours, printTable } from "./measure.js";

const SIZES = [
  { nodes: 100, runs: 40 },
  { nodes: 1000, runs: 4 },
];

export function fuzzing() {
  const rows = ["async-lcr", "yoyo"].flatMap((spec) =>
    SIZES.map(({ nodes, runs }) => {
      const run = ours("fuzz", spec, "--nodes", `${nodes}`, "--runs", `${runs}`, "--seed", "1");
      return [
        spec,
        nodes,
        runs,
        run.transitions,
        run.seconds.toFixed(2),
        ((1e6 * run.seconds) / run.transitions).toFixed(1),
      ];
    }),
  );
  printTable("Random runs, every property", [
    ["spec", "nodes", "runs", "events", "seconds", "µs an event"],
    ...rows,
  ]);
}

/** Work in which nearly every step calls a handler. Seed 1 draws a ring for `floodmax`, and seed 4 a sparse digraph. */
export function distinct() {
  const once = (spec, seed) => ["fuzz", spec, "--nodes", "1000", "--runs", "1", "--seed", seed];
  const rows = [
    ["check", here("specs/tally.ts"), "--nodes", "8"],
    once("lcr", "1"),
    once("floodmax", "4"),
    once("floodmax", "1"),
  ].map((args) => {
    const run = ours(...args, "--workers", "1");
    const command = args.map((arg) => basename(arg)).join(" ");
    return [command, run.transitions, run.cpu.toFixed(1), megabytes(run)];
  });
  printTable("Many distinct steps, one worker", [["command", "rounds", "CPU s", "peak MB"], ...rows]);
}
