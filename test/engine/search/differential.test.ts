import fc from "fast-check";
import { expect, test } from "vitest";
import { check, costs } from "../../../src/api/index.ts";
import { bySize, countsOf, exploreAll, verdictsOf } from "../../naive/check.ts";
import { costsOf } from "../../naive/costs.ts";
import { sum } from "../../naive/data.ts";
import { isCut } from "../../naive/judge.ts";
import { shortestLasso } from "../../naive/runs.ts";
import { forRandom } from "../../support/differential.ts";
import { featuresOf } from "../../support/features.ts";
import { randomAutomaton } from "../../support/random-automata.ts";
import { randomGraph, randomNetwork, randomRing, randomScope } from "../../support/random-networks.ts";
import { formsFor } from "../../support/random-properties.ts";
import { buildSpec, randomSpec } from "../../support/random-specs.ts";
import { small } from "../../support/small.ts";

const MAX_STATES = 500;

const horizons = fc.nat(6);
const someHorizons = fc.option(horizons, { nil: undefined, freq: 2 });
const VERDICTS = ["holds", "violated", "refuted", "inconclusive"];
const bothWays = (kind) => formsFor(kind).flatMap((form) => [`${form} found`, `${form} not found`]);

const SUITES = [
  {
    name: "rounds",
    runs: 8,
    specs: randomSpec(randomAutomaton("synchronous"), randomNetwork(1, 3)),
    features: [
      ...bothWays("synchronous"),
      "cycle",
      "idle loop",
      "uneven runs",
      "equal outcomes",
      "exception",
    ],
  },
  {
    name: "rounds with a horizon",
    runs: 12,
    specs: randomSpec(randomAutomaton("synchronous"), randomNetwork(1, 3), { horizons }),
    features: [...bothWays("synchronous"), "cycle", "cut", "uneven runs", "several starts", "exception"],
  },
  {
    name: "rounds that often choose",
    runs: 20,
    specs: randomSpec(
      randomAutomaton("synchronous", { chooses: 1, values: 3, throws: 0, knows: [] }),
      randomRing(1, 1),
      { horizons: fc.option(fc.nat(3), { nil: undefined, freq: 4 }) },
    ),
    features: ["cycle", "cut", "uneven runs"],
  },
  {
    name: "rounds that are read on a cycle",
    runs: 3,
    specs: randomSpec(
      randomAutomaton("synchronous", { loops: true, values: 2, knows: [] }),
      randomRing(1, 1),
      {
        roundsOnCycles: true,
      },
    ),
    features: ["cycle", "round read for ever"],
  },
  {
    name: "schedules",
    runs: 12,
    specs: randomSpec(randomAutomaton("asynchronous"), randomNetwork(1, 3)),
    features: [
      ...bothWays("asynchronous"),
      ...["cycle", "uneven runs", "equal outcomes", "exception", "two sends on a port", "digraph", "givens"],
      ...["one-way ring of 1", "one-way ring of 2", "two-way ring of 1", "two-way ring of 2"],
    ],
  },
  {
    name: "schedules on many channels",
    runs: 2,
    specs: randomSpec(
      randomAutomaton("asynchronous", { starters: 4, burst: 1, fuel: 1, chooses: 0, knows: [] }),
      randomGraph(6, 7, { dense: true }),
    ),
    features: ["over 30 nodes and channels"],
  },
  {
    name: "machines",
    runs: 9,
    specs: randomSpec(randomAutomaton("machine"), fc.oneof(randomNetwork(1, 3), randomScope(3))),
    features: [...bothWays("machine"), "cycle", "uneven runs", "several starts", "exception"],
  },
  {
    name: "whole scopes in rounds",
    runs: 5,
    specs: randomSpec(randomAutomaton("synchronous", { blind: true }), randomScope(3), {
      horizons: someHorizons,
    }),
    features: ["cut", "cycle", "givens", "passes on a smaller network"],
  },
  {
    name: "whole scopes under schedules",
    runs: 4,
    specs: randomSpec(randomAutomaton("asynchronous", { blind: true, burst: 1, fuel: 1 }), randomScope(3)),
    features: ["passes on a smaller network"],
  },
];

test.for(SUITES)("the engine agrees with the naive explorer on $name", async ({ runs, specs, features }) => {
  const seen = new Set();
  async function agrees(recipe) {
    const built = buildSpec(recipe);
    const { graphs, verdicts } = naively(built);
    const run = (command, spec, more) => command(spec, { ...built.options, reduction: false, ...more });

    expectSameSearch(await run(check, built.spec, { keepGoing: true }), graphs, verdicts);
    const { seed } = recipe.automaton;
    const limits = { keepGoing: seed % 3 === 0, maxStates: seed % 2 ? undefined : 1 + (seed % 25) };
    const early = await run(check, buildSpec(recipe, { anchored: false }).spec, limits);
    expectSound(early, verdicts);
    if (limits.maxStates === undefined) expectSameOverall(early, verdicts);
    if (graphs.every(canBeMeasured)) expectSameCosts(await run(costs, built.spec), graphs);

    for (const feature of featuresOf(recipe, graphs, built.claims, verdicts)) seen.add(feature);
  }
  await forRandom(specs, runs, agrees, { seen, features: runs >= 4 ? [...VERDICTS, ...features] : features });
});

const byName = (list) => Object.fromEntries(list.map(({ name, verdict }) => [name, verdict]));

function naively({ model, networks, claims, narrowed }) {
  return small(() => {
    const graphs = exploreAll(model, networks, MAX_STATES);
    return { graphs, verdicts: verdictsOf(graphs, claims, narrowed) };
  });
}

/** The engine follows a cycle of rounds a long way before it gives up, which is quick only on a tiny graph. */
function canBeMeasured(graph) {
  const { spec, horizon, vertices, thrownAt } = graph;
  const endless =
    spec.automaton.kind === "synchronous" && horizon === Infinity && shortestLasso(graph) < Infinity;
  return thrownAt === Infinity && (!endless || (vertices.length <= 2 && spec.knows.length === 0));
}

function expectSameSearch(result, graphs, verdicts) {
  expect(byName(result.properties), result.message).toEqual(byName(verdicts));
  expect(result.sizes).toMatchObject(countsOf(graphs).map((counts) => ({ ...counts, complete: true })));
  const cuts = graphs.filter(isCut).map(({ horizon }) => horizon);
  expect(result.horizon).toEqual(
    cuts.length > 0 ? { min: Math.min(...cuts), max: Math.max(...cuts) } : undefined,
  );
  for (const [index, { name, failures }] of verdicts.entries()) {
    const { counterexample } = result.properties[index];
    expect(counterexample !== undefined, name).toBe(failures.length > 0);
    if (counterexample === undefined) continue;
    const [smallest] = failures
      .map(({ network }) => ({ nodes: network.uids.length, links: network.links }))
      .sort((a, b) => a.nodes - b.nodes || a.links - b.links);
    const shown = failures.find(({ network }) => outline(network) === outline(counterexample.story.network));
    expect(counterexample, name).toMatchObject({ ...smallest, steps: shown?.steps, shortest: true });
  }
}

/** A check that stops early may leave properties open, but what it does decide must be right. */
function expectSound(result, verdicts) {
  for (const { name, verdict } of result.properties) {
    expect([byName(verdicts)[name], "inconclusive"], name).toContain(verdict);
  }
}

function expectSameOverall(result, verdicts) {
  // Once every claim has been refuted, nothing more is searched, not even for an exception.
  const gaveUp = result.verdict === "holds" && !result.sizes.at(-1).complete;
  const counted = verdicts.filter(({ name }) => !gaveUp || name !== "no handler throws");
  const worst = ["violated", "inconclusive"].find((bad) => counted.some(({ verdict }) => verdict === bad));
  expect(result.verdict).toBe(worst ?? "holds");
}

const isActiveAtTheCut = (graph) => isCut(graph) && costsOf(graph).rounds >= graph.horizon;

function expectSameCosts(result, all) {
  const sizes = bySize(all).map(({ graphs }) => graphs.map(costsOf));
  const bounded = sizes.flat().every(({ messages, rounds }) => messages < Infinity && rounds !== Infinity);
  if (!bounded && result.verdict === "holds") {
    // An automaton that chooses is measured all the same.
    const most = sizes.map((each) => Math.max(...each.map(({ messages }) => messages)));
    expect(result.sizes.map(({ expected }) => expected.messages.worstCase.max ?? Infinity)).toEqual(most);
    return;
  }
  expect(result.verdict, result.message).toBe(
    bounded && !all.some(isActiveAtTheCut) ? "holds" : "inconclusive",
  );
  if (!bounded) return;
  const range = (list) => ({ min: Math.min(...list), max: Math.max(...list), total: sum(list) });
  expect(result.sizes).toMatchObject(
    sizes.map((each) => ({
      messages: range(each.map(({ messages }) => messages)),
      ...(each[0].rounds !== undefined && { rounds: range(each.map(({ rounds }) => rounds)) }),
    })),
  );
}

/** The same for two descriptions of one instance, in whatever order they list nodes and channels. */
function outline({ uids, channels, root, weights, inputs }) {
  const arcs = channels.map(({ from, to, outPort, link, weight }) => [
    uids[from],
    uids[to],
    outPort,
    weight ?? weights?.[link],
  ]);
  const nodes = uids.map((uid, index) => [uid, index === root, inputs?.[index]]);
  return JSON.stringify([arcs.sort(), nodes.sort()]);
}
