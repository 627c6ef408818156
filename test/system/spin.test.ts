import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "ringleader";
import { expect, test } from "vitest";
import flood from "../../bench/specs/flood.ts";
import lcr from "../../bench/specs/lcr.ts";
import { paxos } from "../../bench/specs/paxos.ts";
import { raft } from "../../bench/specs/raft.ts";
import { restarting } from "../../bench/specs/restarts.ts";
import { traitor } from "../../bench/specs/traitor.ts";
import { twoPhase } from "../../bench/specs/two-phase.ts";
import { folderWith, ROOT } from "../support/cli.ts";
import { inFull } from "../support/size.ts";

/** SPIN's counts for a model in bench/spin, with these macros. */
function spin(model, macros) {
  const defines = Object.entries(macros).map(([name, value]) => `#define ${name} ${value}\n`);
  const cwd = folderWith({ "model.pml": defines.join("") + readFileSync(join(ROOT, "bench/spin", model)) });
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
  run("spin", "-a", "model.pml");
  // Unoptimized, since compiling takes longer than these searches.
  run("gcc", "-O0", "-w", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c");
  const report = run("./pan", "-n", "-w20");
  expect(report).toContain("errors: 0");
  expect(report).not.toMatch(/not completed|depth too small/i);
  const figure = (label) => Number(new RegExp(`(\\d+) ${label}`).exec(report)[1]);
  // SPIN counts the start state as a transition.
  return { states: figure("states, stored"), transitions: figure("transitions") - 1 };
}

async function ours(spec, where) {
  const { verdict, sizes } = await check(spec, { ...where, reduction: false });
  expect([verdict, sizes.length]).toEqual(["holds", 1]);
  return { states: sizes[0].states, transitions: sizes[0].transitions };
}

const upTo = (n) => Array.from({ length: n }, (_, i) => i);

test.each([
  "1",
  "1,2",
  "3,2,1",
  "2,4,1,3",
  "1,2,3,4,5,6",
  ...inFull("4,1,6,2,7,3,5", "8,7,6,5,4,3,2,1"),
  "5,9,2,7,1,8,3,6,4",
])("LCR on the ring %s", async (ring) => {
  const uids = ring.split(",");
  const uid = uids.reduceRight((otherwise, own, i) => `((i) == ${i} -> ${own} : ${otherwise})`, "0");
  expect(await ours(lcr, { ring })).toEqual(spin("lcr.pml", { N: uids.length, "UID(i)": uid }));
});

test.each([5, 10])("packed LCR on the descending ring of %i", async (N) => {
  const ring = upTo(N).map((i) => N - i);
  expect(await ours(lcr, { ring: ring.join() })).toEqual(spin("lcr-packed.pml", { N }));
});

test.each([
  [4, 6],
  [6, 120],
])("LCR on every ring of %i", async (N, rings) => {
  const { states, transitions } = spin("lcr-sweep.pml", { N });
  // The model has one more state, from which it deals each ring's uids in one step.
  expect(await ours(lcr, { family: "rings", nodes: N })).toEqual({
    states: states - 1,
    transitions: transitions - rings,
  });
});

const EDGES = {
  RING: (n) => upTo(n).map((i) => [i, (i + 1) % n]),
  PATH: (n) => upTo(n - 1).map((i) => [i, i + 1]),
  STAR: (n) => upTo(n - 1).map((i) => [0, i + 1]),
};

test.each([
  ["RING", 3, 0],
  ["RING", 5, 0],
  ["PATH", 2, 0],
  ["PATH", 4, 1],
  ...inFull(["PATH", 5, 3]),
  ["STAR", 4, 0],
  ...inFull(["STAR", 5, 2]),
  ["STAR", 5, 4],
])("flooding on a %s of %i, with uids shifted by %i", async (shape, N, SHIFT) => {
  const edges = EDGES[shape](N).map((ends) => ends.map((node) => ((node + SHIFT) % N) + 1).join("-"));
  expect(await ours(flood, { graph: edges.join(" ") })).toEqual(spin("flood.pml", { N, SHIFT, [shape]: 1 }));
});

test.each([[3, 2], ...inFull([3, 3]), [4, 1]])(
  "Raft's election among %i servers, with terms up to %i",
  async (N, T) => {
    expect(await ours(raft(N, T))).toEqual(spin("raft.pml", { N, T }));
  },
);

test.each([3, ...inFull(4)])("Paxos with %i acceptors and 2 proposers", async (A) => {
  expect(await ours(paxos(A, 2))).toEqual(spin("paxos.pml", { A, P: 2 }));
});

test.each([3, ...inFull(6)])("two-phase commit with %i managers", async (N) => {
  expect(await ours(twoPhase(N))).toEqual(spin("two-phase.pml", { N }));
});

test.each([
  [2, 2, 2],
  [3, 1, 0],
  [3, 1, 1],
  [3, 2, 1],
  [3, 2, 2],
])("broadcast among %i nodes, with %i crashes and %i restarts", async (N, C, R) => {
  expect(await ours(restarting(N, C, R))).toEqual(spin("restarts.pml", { N, C, R }));
});

test.each([3, ...inFull(4)])("echo broadcast among %i nodes, with a traitor", async (N) => {
  const { states, transitions } = spin("traitor.pml", { N });
  // The model has one more state, from which it chooses a traitor or none.
  expect(await ours(traitor(N))).toEqual({ states: states - 1, transitions: transitions - (N + 1) });
});
