// How often `fuzz` finds a known bug with its default effort, and how soon.
import { fuzz } from "../dist/api/index.js";
import { here, printTable } from "./measure.js";

const SEEDS = 20;

const EXAMPLES = [
  "raft/forgotten-vote",
  "raft/stale-vote",
  "paxos/last-promise",
  "bully/short-timeout",
  "ricart-agrawala/ties-yield",
  "ricart-agrawala/ties-wait",
  "two-phase-commit/abort-on-timeout",
  "bracha/small-quorum",
  "phase-king/too-many-traitors",
  "chandy-lamport/unordered",
  "token-ring/too-few-states",
  "abd/no-write-back",
  "stop-and-wait/alternating-bit",
  "primary-backup/stale-read",
  "raft-log/figure-8",
];

const BUGS = [
  ...EXAMPLES.map((name) => [name, `../examples/${name}.ts`]),
  ["raft-log/figure-8, FIFO", "../examples/raft-log/figure-8.ts", { unreliable: false }],
  // The fuzzer is not tuned on these two, so that they show how it does on protocols that it has not met.
  ["viewstamped (held back)", "specs/viewstamped.ts"],
  ["safra (held back)", "specs/safra.ts"],
];

export async function deep() {
  // The two protocols that are held back read this when they are loaded.
  process.env.BUG = "1";
  const rows = [];
  for (const [name, file, environment] of BUGS) {
    const tries = [];
    for (let seed = 1; seed <= SEEDS; seed++) tries.push(await attempt(file, environment, seed));
    const found = tries.filter((each) => each.isFound);
    const median = (field) => tries.map((each) => each[field]).sort((a, b) => a - b)[SEEDS >> 1];
    const blind = found.filter(({ runs }) => runs <= 100);
    rows.push([name, found.length, blind.length, median("steps"), median("cpu").toFixed(2)]);
  }
  delete process.env.BUG;
  printTable(`Known bugs, with ${SEEDS} seeds each and no minimizing`, [
    ["bug", "found", "before any guided run", "median steps", "median CPU s"],
    ...rows,
  ]);
}

async function attempt(file, environment, seed) {
  const before = process.cpuUsage();
  const { verdict, message, sizes } = await fuzz(here(file), { seed, environment, minimize: false });
  const { user, system } = process.cpuUsage(before);
  if (verdict === "error") throw new Error(`${file}: ${message}`);
  const total = (field) => sizes.reduce((sum, size) => sum + size[field], 0);
  const isFound = verdict === "violated";
  return { isFound, runs: total("instances"), steps: total("transitions"), cpu: (user + system) / 1e6 };
}
