// How close minimizing gets to the smallest failure, from failures on 20 to 50 nodes.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fuzz, minimize } from "../dist/api/index.js";
import { loadAutomaton, loadSpec } from "../dist/platform/load-spec.js";
import { MUTANTS } from "../test/mutants/index.js";
import { printTable } from "./measure.js";

const SEEDS = Number(process.env.SEEDS ?? 20);

async function shrinkOnce(spec, property, seed, out) {
  const nodes = 20 + Math.round((30 * seed) / Math.max(SEEDS - 1, 1));
  const found = await fuzz(spec, {
    properties: [property],
    nodes,
    seed,
    runs: 50,
    minimize: false,
    keepGoing: true,
    out,
  });
  const failure = found.properties.find(({ name, counterexample }) => name === property && counterexample);
  if (!failure) return undefined;
  const [cuts, whole] = [
    await minimize(failure.counterexample.file, { spec, exhaustive: false }),
    await minimize(failure.counterexample.file, { spec }),
  ];
  const sizeOf = ({ properties: [only] }) =>
    only?.name === property ? only.counterexample.nodes : undefined;
  return { byCuts: sizeOf(cuts), finished: sizeOf(whole), seconds: whole.seconds };
}

export async function shrinking() {
  const out = mkdtempSync(join(tmpdir(), "ringleader-"));
  const rows = [];
  const all = [];
  for (const { spec: name, file, properties, nodes } of MUTANTS.filter(({ file }) =>
    file.includes(process.env.MUTANT ?? ""),
  )) {
    const original = await loadSpec({ spec: name });
    // A machine lists every combination of its choices, which is out of reach on 20 nodes.
    if (original.automaton.kind === "machine") continue;
    const spec = { ...original, automaton: await loadAutomaton(file, original) };
    const results = [];
    for (let seed = 0; seed < SEEDS; seed++) {
      const result = await shrinkOnce(spec, properties[0], seed, out);
      if (result) results.push({ ...result, nodes });
    }
    all.push(...results);
    rows.push(summary(`${name} ${basename(file, ".ts")}`, results));
    console.error(rows.at(-1).join("\t"));
  }
  rmSync(out, { recursive: true });
  const header = ["mutant", "failures", "smallest", "cuts alone: within 2", "other failure", "slowest (s)"];
  printTable("Minimizing", [header, ...rows, summary("all", all)]);
}

function summary(name, results) {
  const share = (test) =>
    results.length === 0 ? "" : `${((100 * results.filter(test).length) / results.length).toFixed(0)}%`;
  return [
    name,
    results.length,
    share(({ finished, nodes }) => finished === nodes),
    share(({ byCuts, nodes }) => byCuts <= nodes + 2),
    results.filter(({ byCuts, finished }) => byCuts === undefined || finished === undefined).length,
    Math.max(0, ...results.map(({ seconds }) => seconds)).toFixed(2),
  ];
}
