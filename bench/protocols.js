// Machines, protocols and faults, which suit us least, and what the default reductions cost where they do not help.
import { readdirSync } from "node:fs";
import { descending, here, inTurn, megabytes, ours, oursWith, printTable, SCRATCH } from "./measure.js";
import { spinModel } from "./spin.js";

const model =
  (name, env, ...flags) =>
  () =>
    oursWith({ env }, "check", here(`specs/${name}.ts`), "--workers", "1", ...flags);
const seconds = ({ cpu }) => cpu.toFixed(2);
const ratio = (own, peer) => (own.cpu / peer.cpu).toFixed(2);

export function protocols() {
  const models = [
    ["two-phase commit, 8 managers", "two-phase", { MANAGERS: 8 }, "-DN=8", 22],
    ["the same, as a list", "two-phase-list", { MANAGERS: 8 }, "-DN=8", 22],
    ["Raft, 5 servers, 1 term", "raft", { SERVERS: 5, TERMS: 1 }, "-DN=5 -DT=1", 22],
    ["Raft, 4 servers, 2 terms", "raft", { SERVERS: 4, TERMS: 2 }, "-DN=4 -DT=2", 24],
    ["Paxos, 3 and 3", "paxos", { ACCEPTORS: 3, PROPOSERS: 3 }, "-DA=3 -DP=3", 25],
  ];
  const rows = models.map(([title, name, env, defines, bits]) => {
    // A machine has no reduction, so its default is the same search.
    const byDefault = name.startsWith("two-phase") ? [] : [model(name, env)];
    const { pan: peer } = spinModel(`${name.replace("-list", "")}.pml`, defines, bits);
    const [pan, full, reduced = full] = inTurn([peer, model(name, env, "--no-reduction"), ...byDefault]);
    if (pan.states !== full.states) throw new Error(`${title}: the counts differ`);
    const unreduced = [full.states, seconds(full), ratio(full, pan), megabytes(full)];
    return [title, seconds(pan), ...unreduced, reduced.states, seconds(reduced), ratio(reduced, pan)];
  });
  printTable("Machines and protocols (CPU seconds)", [
    ["model", "pan", "states", "unreduced", "ratio", "peak MB", "states", "by default", "ratio"],
    ...rows,
  ]);
}

/** Each environment is compared with FIFO on the same instance, where both then have millions of transitions. */
export function faults() {
  const raft = (SERVERS, TERMS, ...flags) => model("raft", { SERVERS, TERMS }, "--no-reduction", ...flags);
  const lcr = (n, ...flags) => model("lcr", {}, "--no-reduction", "--ring", descending(n), ...flags);
  const pairs = [
    ["Raft 5/1, unordered", raft(5, 1), raft(5, 1, "--channels", "unordered")],
    ["Raft 3/4, a loss", raft(3, 4), raft(3, 4, "--loss", "1")],
    ["Raft 5/1, a crash", raft(5, 1), raft(5, 1, "--crashes", "1")],
    ["LCR 9, unordered, against 12", lcr(12), lcr(9, "--channels", "unordered")],
    ["LCR 12, a loss", lcr(12), lcr(12, "--loss", "1")],
    ["LCR 12, a crash", lcr(12), lcr(12, "--crashes", "1")],
  ];
  const rows = pairs.map(([title, ...runs]) => {
    const [idle, ...results] = inTurn([lcr(2), ...runs]);
    const [fifo, own] = results.map(({ cpu, transitions }) => ((cpu - idle.cpu) / transitions) * 1e9);
    return [title, fifo.toFixed(0), own.toFixed(0), (own / fifo).toFixed(1)];
  });
  printTable("Nanoseconds a transition", [["model", "FIFO", "this environment", "ratio"], ...rows]);
}

/** Only a search under schedules has reductions. One that fails, or whose full search is too large, is left out. */
export async function defaults() {
  const files = ["specs", "examples"].flatMap((root) =>
    readdirSync(here(`../${root}`), { recursive: true })
      .filter((path) => /[\\/]spec\.ts$/.test(path))
      .map((path) => `${root}/${path}`),
  );
  const { loadSpec } = await import("../dist/platform/load-spec.js");
  const rows = [];
  for (const file of files) {
    const spec = here(`../${file}`);
    if ((await loadSpec({ spec })).automaton.kind !== "asynchronous") continue;
    const run =
      (...flags) =>
      () =>
        ours("check", spec, "--workers", "1", "--out", SCRATCH, ...flags);
    try {
      const [reduced, full] = inTurn([run(), run("--no-reduction", "--max-states", "3000000")]);
      rows.push([
        file,
        seconds(reduced),
        seconds(full),
        (reduced.cpu / Math.min(reduced.cpu, full.cpu)).toFixed(2),
      ]);
    } catch (error) {
      if (!/--max-states\)|"verdict": "violated"/.test(error.message)) throw error;
    }
  }
  printTable("The default against the better of it and --no-reduction (CPU seconds)", [
    ["spec", "default", "unreduced", "ratio"],
    ...rows,
  ]);
}
