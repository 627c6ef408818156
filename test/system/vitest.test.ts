import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { inBuild } from "../support/build.ts";
import { ROOT } from "../support/cli.ts";
import { SAVED } from "../support/saved.ts";

const changed = (kind, from, to) => SAVED[`${kind}.ts`].replace(from, to);

const PROJECT = {
  "package.json": '{ "type": "module" }',
  // As for an installed package: Node loads it, not Vite.
  "vitest.config.js": "export default { test: { server: { deps: { external: [/\\/dist\\//] } } } };",
  "rounds.ts": SAVED["rounds.ts"],
  "exception.ts": changed("exception", "heard: null", "heard: []"),
  "machine.ts": changed("machine", "invariant(", "falseClaim(invariant(")
    .replace("!== 6)", "!== 6))")
    .replace("{ invariant", "{ falseClaim, invariant"),
  "loop.ts": changed("loop", "uid === 1", "uid === 2"),
  "schedule.ts": changed("schedule", "if (isRoot)", "if (isRoot.no.such)"),
  ...Object.fromEntries(
    ["rounds", "exception", "machine", "loop", "schedule"].map((kind) => [
      `counterexamples/${kind}.json`,
      SAVED[`${kind}.json`],
    ]),
  ),
  "counterexamples/cut.json": SAVED["rounds.json"].slice(0, 200),
  "counterexamples/notes.txt": "",
  "empty/notes.txt": "",
  "mine.test.ts": `
    import { invariant, reachable, spec, terminates } from "ringleader";
    import { testCounterexamples, testSpec } from "ringleader/vitest";
    import rounds from "./rounds.ts";
    const { automaton, scope } = rounds;
    const variant = (name, ...properties) => spec({ name, automaton, scope, properties });
    testSpec(variant("rounds", ...rounds.properties, terminates()));
    testSpec(variant("large", invariant("small", ({ network }) => network.n < 5)), { fuzz: { seed: 7 } });
    testSpec(variant("limited", terminates()), { maxStates: 1 });
    testSpec(variant("rare", reachable("alone", ({ network }) => network.n === 1)), { fuzz: { nodes: 9, runs: 2, seed: 1 } });
    const whole = invariant("whole", ({ network, crashed }) => network.n < 5 || !crashed.includes(true));
    testSpec(variant("faulty", whole), { environment: { crashes: 1 }, maxNodes: 2, fuzz: { nodes: 6, seed: 1 } });
    testCounterexamples();
    testCounterexamples("missing");
    testCounterexamples("empty");
  `,
};

/** Each of the project's tests by its full name: "passed", or its failure's message. */
let outcomes = {};

beforeAll(async () => {
  inBuild();
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  for (const [name, text] of Object.entries(PROJECT)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/ringleader"), "junction");
  const vitest = [
    join(ROOT, "node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=json",
    "--outputFile=report.json",
  ];
  await once(spawn(process.execPath, vitest, { cwd: folder, stdio: "ignore" }), "close");
  const [{ assertionResults }] = JSON.parse(readFileSync(join(folder, "report.json"), "utf8")).testResults;
  outcomes = Object.fromEntries(
    assertionResults.map(({ fullName, status, failureMessages }) => [fullName, failureMessages[0] ?? status]),
  );
  return () => rmSync(folder, { recursive: true, force: true });
});

test("there is one test for each property, and one for each counterexample", () => {
  expect(Object.keys(outcomes)).toEqual([
    "rounds one leader",
    "rounds terminates",
    "large small",
    "limited terminates",
    "rare alone",
    "faulty whole",
    ...["cut", "exception", "loop", "machine", "rounds", "schedule"].map(
      (name) => `counterexamples ${name}.json`,
    ),
    "missing has counterexamples to replay",
    "empty has counterexamples to replay",
  ]);
});

test.each([
  ["rounds one leader", /fails on ring 1,2, after 2 rounds.*round 2.*nodes 1 and 2 break "one leader"/s],
  ["rounds terminates", /^passed$/],
  ["large small", /fails on ring 1,2,3,4,5,.*the smallest there is.*seed 7/s],
  ["limited terminates", /inconclusive/],
  ["rare alone", /^passed$/],
  ["faulty whole", /crash.*seed 1/s],
  ["counterexamples cut.json", /truncated/],
  ["counterexamples exception.json", /^passed$/],
  ["counterexamples loop.json", /diverges at step 3.*another run/s],
  ["counterexamples machine.json", /^passed$/],
  ["counterexamples rounds.json", /Still fails.*round 2/s],
  ["counterexamples schedule.json", /wake now throws TypeError/],
  ["missing has counterexamples to replay", /there is no folder missing/],
  ["empty has counterexamples to replay", /empty holds no counterexample/],
])("%s gives %s", (name, outcome) => {
  expect(outcomes[name]).toMatch(outcome);
});
