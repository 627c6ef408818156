import { readFileSync } from "node:fs";
import { join } from "node:path";
import { costs, rings, spec } from "ringleader";
import { expect, test } from "vitest";
import { JobRunner } from "../../../src/check/jobs.ts";
import { Journal } from "../../../src/check/journal.ts";
import { Sweep } from "../../../src/check/sweep.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { checkpointText, parseCheckpoint } from "../../../src/platform/queue/checkpoint.ts";
import { packJobResult, readJobResult } from "../../../src/platform/queue/wire.ts";
import { costsCsv } from "../../../src/report/cost-csv.ts";
import { resultLines } from "../../../src/report/result-text.ts";
import { folderWith, ROOT, ringleader } from "../../support/cli.ts";
import { inRounds } from "../../support/specs.ts";

/** Each node sends until it throws a six, so 6 messages a node are expected. */
const dice = (fields) =>
  spec({
    name: "dice",
    scope: rings({ maxNodes: 1 }),
    properties: [],
    automaton: inRounds({
      start: () => false,
      msgs: (done) => (done ? null : "try"),
      trans: (done, _, { choose }) => done || choose([1, 2, 3, 4, 5, 6]) === 6,
    }),
    ...fields,
  });

test("the CSV and the chart say where there is no bound", async () => {
  const folder = folderWith({});
  const file = join(ROOT, "examples/itai-rodeh/spec.ts");
  const { code, stdout } = await ringleader(
    ["costs", file, ..."--nodes 2 --format csv --html c.html".split(" ")],
    folder,
  );
  expect(code).toBe(0);
  // One tie is expected, at 4 messages, and then 3 decide.
  expect(stdout.split("\n").slice(1)).toEqual([
    'itai-rodeh,messages,2,1,no bound,no bound,no bound,,no bound,"ring 1,2",,yes',
    'itai-rodeh,least expected messages,2,1,7,7,7,,7,"ring 1,2",,yes',
    'itai-rodeh,greatest expected messages,2,1,7,7,7,,7,"ring 1,2",,yes',
    "",
  ]);
  const page = readFileSync(join(folder, "c.html"), "utf8");
  expect(page).not.toMatch(/NaN|Infinity/);
  expect(page).toMatch(/no bound<\/text>.*<h2>expected messages<.*<td>7\.0000</s);
});

test("the least and the greatest have a table each where they differ", async () => {
  const text = resultLines(await costs(dice({ environment: { crashes: 1 } })), false).join("\n");
  expect(text).toMatch(/^dice: costs on/);
  expect(text).toMatch(/expected messages, the least over all schedulers\n.*\n +1 +1 +1\.0000/);
  expect(text).toMatch(/expected messages, the greatest over all schedulers\n.*\n +1 +1 +6\.0000/);
});

test("a figure of runs that were cut is marked, and rounded down", async () => {
  // 1 + 5/6 + 25/36 = 2.52777...
  const result = await costs(dice({ horizon: 3 }));
  expect(resultLines(result, false).join("\n")).toMatch(/expected rounds\n.*\n +1 +1 +≥2\.5277 /);
  expect(costsCsv(result)).toMatch(/greatest expected rounds,1,1,2\.527777778,.*,cut\n/);
});

test("the figures pass through a queue and a checkpoint", async () => {
  const [checked, options] = [dice({ scope: rings({ maxNodes: 3 }) }), { costs: true }];
  const identity = { engine: "1", spec: "a", options: {}, outline: "" };
  const runner = new JobRunner(checked, options, nodeHost());
  const saves = [];
  async function sizesWith(journal) {
    const run = async (job) => readJobResult(JSON.parse(JSON.stringify(packJobResult(runner.run(job)))), job);
    const sweep = new Sweep(checked, options, nodeHost());
    await sweep.run({ width: () => 1, run }, new AbortController().signal, undefined, journal);
    return sweep.result().sizes;
  }
  const journal = new Journal();
  journal.onChange = () => saves.push(checkpointText(identity, journal));
  const sizes = await sizesWith(journal);
  expect(sizes.map(({ expected }) => expected.messages.least.total)).toEqual([6, 12, 2 * 18]);
  expect(await sizesWith(parseCheckpoint(saves[1], identity))).toEqual(sizes);
});
