import { arbitraryNetwork, completeGraphs, fuzz, run } from "ringleader";
import { expect, test } from "vitest";
import { ringleader } from "../../support/cli.ts";
import { saying } from "../../support/specs.ts";

test("random networks with too many links are refused before any is built", async () => {
  const family = "complete graphs";
  // 633 · 632 / 2 is the first such count over 200,000.
  const refused = saying("error", /633 nodes have 200,028 links/);
  expect(await fuzz("floodmax", { family, maxNodes: 633, seed: 1 })).toMatchObject(refused);
  expect(await run("floodmax", { family, nodes: 633 })).toMatchObject(refused);
  expect(() => arbitraryNetwork(completeGraphs({ maxNodes: 633 }))).toThrow(/200,028 links/);
});

test.each(["fuzz", "run"])("%s builds no network that would pass --max-memory", async (command) => {
  const args = "floodmax --family complete --nodes 632 --max-memory 200 --seed 1 --json".split(" ");
  const { code, stdout } = await ringleader([command, ...args]);
  const [result] = JSON.parse(stdout).specs;
  expect([code, result]).toMatchObject([3, { ...saying("inconclusive", /--max-memory/), sizes: [] }]);
});

test("a run draws its network from the sizes up to maxNodes", async () => {
  const result = await run("lcr", { maxNodes: 4 });
  expect(result).toMatchObject({ verdict: "sampled", scope: "one-way rings of 1 to 4 nodes" });
  expect(result.story.network.uids.length).toBeLessThanOrEqual(4);
});
