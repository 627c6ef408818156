import fc from "fast-check";
import { expect, test } from "vitest";
import { check, fuzz, minimize, replay } from "../../../src/api/index.ts";
import { countsOf } from "../../naive/check.ts";
import { LIVENESS } from "../../naive/liveness.ts";
import { expectReal, expectSame, expectSound, naively } from "../../support/agreement.ts";
import { folderWith } from "../../support/cli.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import { randomAutomaton } from "../../support/random-automata.ts";
import { randomNetwork, randomRing, randomScope } from "../../support/random-networks.ts";
import { buildSpec, inEnvironments, randomSpec } from "../../support/random-specs.ts";

const MAX_STATES = roomFor(120);

const oneOf = fc.constantFrom;
const budget = oneOf(0, 0, 1, 1, 2);
const labels = { uids: oneOf("distinct", "repeated", "anonymous"), unoriented: oneOf(false, false, true) };
const inRounds = fc.record({ ...labels, loss: budget, crashes: budget });
const underSchedules = fc.record({
  ...labels,
  unordered: fc.boolean(),
  anyInitiators: fc.boolean(),
  loss: oneOf(0, 0, 1),
  duplication: oneOf(0, 1),
  crashes: oneOf(0, 0, 0, 1, 2),
});
const either = (kind, fixed, places, options) => randomSpec(randomAutomaton(kind, fixed), places, options);
const LOOPS = { loops: true, fuel: 1, values: 2, knows: [], throws: 0 };
const BLIND = { blind: true, burst: 1, fuel: 1, values: 2, knows: [], chooses: 0 };

const SUITES = [
  {
    name: "faults in rounds",
    runs: 2,
    specs: inEnvironments(either("synchronous", { fuel: 2 }, randomNetwork(1, 3)), inRounds),
    features: ["crashed", "unsent", "lost", "a loop", "a stop"],
  },
  {
    name: "faults in rounds with a horizon",
    runs: 4,
    specs: inEnvironments(
      either("synchronous", { fuel: 2 }, randomNetwork(1, 2), { horizons: fc.nat(4) }),
      inRounds,
    ),
    features: ["crashed", "a stop", "inconclusive"],
  },
  {
    name: "unreliable channels",
    runs: 4,
    specs: inEnvironments(
      either("asynchronous", { fuel: 1, starters: 1, knows: [] }, randomNetwork(1, 2)),
      underSchedules,
    ),
    features: ["lose", "duplicate", "crash", "overtaking", "a stop"],
  },
  {
    name: "schedules that go round",
    runs: 5,
    specs: inEnvironments(
      either("asynchronous", { ...LOOPS, starters: 1 }, randomRing(1, 2)),
      fc.oneof(fc.record(labels), underSchedules),
    ),
    features: ["a loop", "a stop"],
  },
  {
    name: "machines",
    runs: 4,
    specs: inEnvironments(either("machine", { loops: true }, randomRing(1, 2)), fc.constant({})),
    features: ["a loop", "a stop"],
  },
  {
    name: "whole scopes, with repeated uids or none",
    runs: 2,
    specs: inEnvironments(
      fc.oneof(either("synchronous", BLIND, randomScope(3)), either("asynchronous", BLIND, randomScope(2))),
      fc.record({ ...labels, uids: oneOf("repeated", "repeated", "anonymous"), crashes: oneOf(0, 0, 1) }),
    ),
    features: ["a stop"],
  },
];

test.for(SUITES)("the engine agrees with the naive explorer on $name", async ({ runs, specs, features }) => {
  const seen = new Set();
  const out = folderWith();
  async function agrees(recipe) {
    const built = { ...buildSpec(recipe), seen };
    const { spec, options } = built;
    const naive = naively(built, MAX_STATES);
    const { seed } = recipe.automaton;

    const full = await check(spec, { ...options, keepGoing: true, reduction: seed % 2 === 0, out });
    expectSame(full, naive, built);
    // With ties, the engine and the naive explorer meet the same instances different numbers of times.
    if (seed % 2 && !(recipe.place.family && recipe.environment.uids === "repeated"))
      expect(full.sizes).toMatchObject(countsOf(naive.graphs));
    const limited = await check(spec, { ...options, keepGoing: seed % 3 > 0, maxStates: 1 + (seed % 40) });
    expectSound(limited, naive, built, "holds");
    const sampling = {
      seed,
      maxNodes: recipe.place.maxNodes,
      runs: 4,
      keepGoing: true,
      maxStates: 60,
      minimize: false,
    };
    expectSound(await fuzz(spec, { ...options, ...sampling }), naive, built, "sampled");

    const found = full.properties.filter(({ counterexample }) => counterexample);
    for (const { name, counterexample } of found.filter((_, at) => at === seed % found.length)) {
      expect(await replay(counterexample.file, { spec }), name).toMatchObject({ status: "fails" });
      const smaller = await minimize(counterexample.file, { spec, exhaustive: seed % 4 === 0 });
      expect(smaller.properties[0]?.name, smaller.message).toBe(name);
      expectReal(smaller.properties[0], built);
    }
  }
  const verdicts = runs < 3 ? [] : LIVENESS.flatMap((form) => [`${form} holds`, `${form} violated`]);
  await forRandom(specs, runs, agrees, { seen, features: [...features, ...verdicts] });
});
