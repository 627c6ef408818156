// The counts were computed by another program, over every strongly connected digraph.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { check, fuzz, minimize, replay, run, simulatesInductively } from "ringleader";
import { describe, expect, test } from "vitest";
import floodMax from "../../specs/floodmax/automaton.ts";
import { aheadHasNews, guarded, sameVariables } from "../../specs/opt-floodmax-proof/proof.ts";
import proof from "../../specs/opt-floodmax-proof/spec.ts";
import { folderWith, ROOT, ringleader } from "../support/cli.ts";
import { IS_FULL, inFull, sized } from "../support/size.ts";
import { saying, verdicts } from "../support/specs.ts";

const NAME = "opt-floodmax-proof";
const [ALONE, UNGUARDED] = proof.proof.map(({ name }) => name);
const SAVED = join(ROOT, "counterexamples");
const witness = (words) =>
  join(
    SAVED,
    readdirSync(SAVED).find((file) => file.startsWith(`${NAME}-${words}`)),
  );

const maxNodes = sized(2, 3);

/** The spec with one claim, under the first one's name. */
const claiming = (fields) => ({
  ...proof,
  proof: [simulatesInductively(ALONE, floodMax, { ...sameVariables, ...fields })],
});

test("the first two attempts fail on two nodes, with the committed witnesses, and the third passes", async () => {
  const result = await check(NAME, { out: folderWith(), workers: 1 });
  expect(verdicts(result)).toEqual(["refuted", "refuted", "holds"]);
  expect(result.properties.map(({ induction }) => induction)).toEqual([
    [{ nodes: 2, instances: 1, preStates: 48, counterexamples: 4 }],
    [{ nodes: 2, instances: 1, preStates: 36, counterexamples: 8 }],
    [
      { nodes: 2, instances: 1, preStates: 44, counterexamples: 0 },
      { nodes: 3, instances: 18, preStates: 11_406, counterexamples: 0 },
    ],
  ]);
  for (const [round, newInfo] of [false, true].entries()) {
    const { story, file } = result.properties[round].counterexample;
    expect(story.steps[0].actions.map(({ state }) => state)).toMatchObject([
      { round, maxUid: 1 },
      { round, maxUid: 2, newInfo },
    ]);
    expect(story.failure.induction.before).toBe("unreachable within the horizon");
    expect(readFileSync(join(SAVED, basename(file)), "utf8")).toBe(readFileSync(file, "utf8"));
  }
});

if (IS_FULL)
  test("on three nodes, the failing attempts have the known counts", async () => {
    const arcs = ["1>2", "1>3", "2>1", "2>3", "3>1", "3>2"];
    // On three nodes, an arc into each and one out of each make a digraph strongly connected.
    const graphs = Array.from({ length: 64 }, (_, set) =>
      arcs.filter((_, i) => set & (1 << i)).join(" "),
    ).filter((graph) => [1, 2, 3].every((node) => graph.includes(`${node}>`) && graph.includes(`>${node}`)));
    const results = await Promise.all(
      graphs.map((graph) => check(proof, { graph, properties: [ALONE, UNGUARDED] })),
    );
    const total = (claim, field) =>
      results.reduce((sum, each) => sum + each.properties[claim].induction[0][field], 0);
    expect([0, 1].map((claim) => [total(claim, "preStates"), total(claim, "counterexamples")])).toEqual([
      [15_336, 3210],
      [7350, 2856],
    ]);
  });

test("the distance invariant repairs it too", async () => {
  const knowsNearby = ({ states, network }) =>
    states.every(({ maxUid, round }, node) =>
      network.uids.every((uid, from) => network.distance(from, node) > round || maxUid >= uid),
    );
  const { properties } = await check(
    claiming({ invariant: (view) => aheadHasNews(view) && knowsNearby(view) }),
    { maxNodes },
  );
  expect(properties).toMatchObject([
    { verdict: "holds", induction: [{ preStates: 14 }, ...inFull({ preStates: 894 })] },
  ]);
});

test("stepping only before round diam repairs it too", async () => {
  const early = (domain) => (where) => ({
    ...domain(where),
    round: Array.from({ length: where.network.diam }, (_, round) => round),
  });
  const [domain, otherDomain] = [sameVariables.domain, sameVariables.otherDomain].map(early);
  const { properties } = await check(
    {
      ...claiming({ domain, otherDomain, invariant: aheadHasNews }),
      horizon: ({ diam }) => diam - 1,
    },
    { maxNodes },
  );
  expect(properties).toMatchObject([
    { verdict: "holds", induction: [{ preStates: 12 }, ...inFull({ preStates: 3630 })] },
  ]);
});

test("with a later horizon the counter leaves its domain, and nothing is proved", async () => {
  const result = await check({ ...claiming({ invariant: guarded }), horizon: 9 }, { nodes: 2 });
  expect(result.properties).toMatchObject([saying("inconclusive", /domain lacks .*round: 3/)]);
});

describe("a saved counterexample to induction", () => {
  test.each(["the-relation", "it-is"])("replays unchanged: %s", async (words) => {
    const result = await replay(witness(words));
    expect(result).toMatchObject({ status: "fails", story: result.recorded });
    expect(result).not.toHaveProperty("otherRuns");
  });

  test.each([
    ["is fixed by a strong enough invariant", { invariant: guarded }, { status: "fixed" }],
    [
      "gives way to another under a weak one",
      { invariant: aheadHasNews },
      { status: "fails", otherRuns: "fail" },
    ],
    ["is not fixed by emptying the domain", { domain: () => [] }, { status: "inconclusive" }],
  ])("%s", async (_, fields, expected) => {
    expect(await replay(witness("the-relation"), { spec: claiming(fields) })).toMatchObject(expected);
  });

  test("is minimized to two nodes", async () => {
    const found = await check(NAME, { graph: "1>2 2>3 3>1", properties: [ALONE], out: folderWith() });
    const { properties } = await minimize(found.properties[0].counterexample.file);
    expect(properties[0].counterexample).toMatchObject({
      nodes: 2,
      minimality: "smallest",
      shrunkFrom: { nodes: 3 },
    });
  });

  test("says what it is, in the terminal and in the viewer", async () => {
    const folder = folderWith();
    const { code, stdout } = await ringleader(["replay", witness("it-is"), "--html", "page.html"], folder);
    expect(code).toBe(1);
    for (const text of [stdout, readFileSync(join(folder, "page.html"), "utf8")])
      expect(text).toMatch(/counterexample to induction.*No run reaches that state.*newInfo: true → false/s);
  });
});

test("fuzz tries the small networks that it draws, and a large one alone decides nothing", async () => {
  expect(verdicts(await fuzz(proof, { seed: 1, runs: 6, maxNodes: 8 }))).toEqual([
    "refuted",
    "refuted",
    "sampled",
  ]);
  expect((await run(proof, { nodes: 9 })).properties[2]).toMatchObject(saying("inconclusive", /too large/));
});
