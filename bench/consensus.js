// Protocols that finish only because dead messages are dropped, and what looking for those costs where none dies.
import { here, inTurn, megabytes, oursWith, printTable, SCRATCH } from "./measure.js";
import { spinModel } from "./spin.js";

const check =
  (file, options, ...flags) =>
  () =>
    oursWith(options, "check", here(file), "--workers", "1", "--out", SCRATCH, ...flags);
const raft = (SERVERS, TERMS) => check("specs/raft.ts", { env: { SERVERS, TERMS } });
const paxos = (ACCEPTORS, PROPOSERS) => check("specs/paxos.ts", { env: { ACCEPTORS, PROPOSERS } });

const WORKS = [
  ["Raft's election, 5 servers, 2 terms", raft(5, 2)],
  ["Raft's election, 4 servers, 3 terms", raft(4, 3)],
  ["Raft's election, 5 servers, 3 terms", raft(5, 3)],
  ["Raft's election, 7 servers, 1 term", raft(7, 1)],
  ["Paxos, 4 acceptors, 3 proposers", paxos(4, 3)],
  ["Paxos, 5 acceptors, 3 proposers", paxos(5, 3)],
  ["Raft's log, 4 terms, 1 entry", check("../examples/raft-log/spec.ts", {})],
  ["Figure 8, found and minimized", check("../examples/raft-log/figure-8.ts", { verdict: "violated" })],
];

/** Set ROW to a part of a title, to run only the rows that have it. */
const wanted = (rows) => rows.filter(([title]) => title.includes(process.env.ROW ?? ""));

export function consensus() {
  const works = wanted(WORKS);
  const [pan, ...runs] = inTurn([
    spinModel("raft.pml", "-DN=5 -DT=1", 22).pan,
    ...works.map(([, run]) => run),
  ]);
  printTable(`By default, on one worker (pan on raft.pml N=5 T=1: ${pan.cpu.toFixed(2)} CPU seconds)`, [
    ["work", "states", "CPU seconds", "ratio", "peak MB"],
    ...runs.map((run, i) => [
      works[i][0],
      run.states,
      run.cpu.toFixed(2),
      (run.cpu / pan.cpu).toFixed(2),
      megabytes(run),
    ]),
  ]);
}

/** A property that reads channels rules the reduction out at once. Without one, the search has to find that out. */
export function undying() {
  const rows = wanted([
    ["with an invariant on channels", []],
    ["without it", ["--property", "exclusion"]],
  ]).map(([title, flags]) => {
    const mutex = (...more) => check("specs/lamport-mutex.ts", {}, ...flags, ...more);
    const [own, full] = inTurn([mutex(), mutex("--no-reduction")]);
    const figures = (run) => [run.states, run.cpu.toFixed(2), megabytes(run)];
    return [title, ...figures(own), ...figures(full), (own.cpu / full.cpu).toFixed(2)];
  });
  printTable("Lamport's mutual exclusion, in which no message dies (CPU seconds)", [
    ["work", "states", "by default", "peak MB", "states", "unreduced", "peak MB", "ratio"],
    ...rows,
  ]);
}
