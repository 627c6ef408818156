import fc from "fast-check";
import { expect, test } from "vitest";
import { check, fuzz, minimize, replay } from "../../../src/api/index.ts";
import { countsOf } from "../../naive/check.ts";
import { isBounded } from "../../naive/judge.ts";
import { expectReal, expectSame, expectSound, naively } from "../../support/agreement.ts";
import { folderWith } from "../../support/cli.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import { protocolFeaturesOf } from "../../support/protocol-features.ts";
import { randomMachine } from "../../support/random-machines.ts";
import { randomGraph, randomRing } from "../../support/random-networks.ts";
import { buildProtocolSpec, randomProtocolSpec } from "../../support/random-protocol-specs.ts";
import { randomProtocol, refusingProtocol } from "../../support/random-protocols.ts";
import { ANCHOR } from "../../support/random-specs.ts";

const oneOf = fc.constantFrom;
const never = fc.constant(undefined);
const clusters = (...sizes) => oneOf(...sizes).map((cluster) => ({ cluster }));
const pairs = clusters(2, { a: 1, b: 1 });
const triples = clusters(3, 3, { a: 1, b: 2 }, { a: 2, b: 1 });
const anywhere = fc.oneof(pairs, triples, fc.oneof(randomGraph(1, 3), randomRing(3, 3)));
const seldom = oneOf(false, false, false, true);
const channels = { unordered: seldom, anyInitiators: seldom, loss: oneOf(0, 0, 0, 1) };
const failing = { crashes: oneOf(1, 1, 2), restarts: oneOf(0, 1, 1, 2) };
const lying = { byzantine: oneOf(1, 1, 2), crashes: oneOf(0, 0, 1), restarts: oneOf(0, 1) };
const horizon = oneOf(undefined, undefined, 2, 3);
const scheduled = (fixed) => randomProtocol("asynchronous", fixed);
const inRounds = (fixed) => randomProtocol("synchronous", fixed);

const SUITES = [
  {
    name: "actions and addresses",
    runs: 10,
    specs: randomProtocolSpec(scheduled(), anywhere, {
      environment: fc.oneof(fc.constant({}), fc.record({ ...channels, duplication: oneOf(0, 0, 1) })),
    }),
    features: [
      "wake",
      "action",
      "to itself",
      "an optional action",
      "an idle action",
      "an action without effect",
      "a loop",
      "a stop",
    ],
  },
  {
    name: "clusters of interchangeable nodes, and of nearly such",
    runs: 4,
    // Symmetry is not looked for in a smaller search, or beside a history.
    states: { least: 110, most: 400 },
    specs: randomProtocolSpec(
      scheduled({ fuel: 1 }),
      fc.oneof(triples, clusters(2, 3, 4, { a: 1, b: 3 }, { a: 2, b: 2 })),
      {
        environment: oneOf(
          {},
          {},
          { unordered: true },
          { loss: 1 },
          { crashes: 1, restarts: 1 },
          { byzantine: 1 },
        ),
        history: never,
      },
    ),
    features: ["symmetric", "asymmetric", "by symmetry", "roles", "within", "a loop", "a stop"],
  },
  {
    name: "crashes and restarts under schedules",
    runs: 5,
    specs: randomProtocolSpec(scheduled({ fuel: 1 }), fc.oneof(pairs, anywhere), {
      environment: fc.record({ ...channels, ...failing }),
    }),
    features: [
      "crash",
      "a crash in a step",
      "restart",
      "drop",
      "a message outlives a crash",
      "a loop",
      "a stop",
    ],
  },
  {
    name: "traitors under schedules",
    runs: 5,
    specs: randomProtocolSpec(scheduled({ fuel: 1 }), fc.oneof(pairs, anywhere), {
      environment: fc.record({ ...channels, ...lying }),
    }),
    features: ["byzantine", "lie", "a stutter", "a loop", "a stop"],
  },
  {
    name: "roles and restarts in rounds",
    runs: 5,
    specs: randomProtocolSpec(inRounds(), anywhere, {
      environment: fc.oneof(fc.constant({}), fc.record({ loss: channels.loss, ...failing })),
      horizon,
    }),
    features: ["crashed", "restarted", "roles", "symmetric", "history", "within", "a loop", "a stop"],
  },
  {
    name: "traitors in rounds",
    runs: 5,
    specs: randomProtocolSpec(inRounds(), anywhere, {
      environment: fc.record({ loss: channels.loss, ...lying }),
      horizon,
    }),
    features: ["byzantine", "lie", "history", "within", "a loop", "a stop"],
  },
  {
    name: "operations on a shared object",
    runs: 5,
    specs: randomProtocolSpec(
      fc.oneof(
        scheduled({ operations: 2, names: "none" }),
        scheduled({ operations: 1 }),
        inRounds({ operations: 2 }),
      ),
      fc.oneof(pairs, pairs, triples),
      { environment: oneOf({}, {}, {}, { crashes: 1, restarts: 1 }, { byzantine: 1 }) },
    ),
    features: ["linearizable holds", "linearizable violated"],
  },
  {
    name: "fair machines",
    runs: 10,
    specs: randomProtocolSpec(randomMachine, randomRing(1, 1), { history: never }),
    features: ["fairness matters", "within", "a loop", "a stop"],
  },
  {
    name: "messages that wait to be accepted",
    runs: 8,
    specs: randomProtocolSpec(refusingProtocol({ fuel: 1 }), fc.oneof(pairs, anywhere), {
      environment: fc.oneof(
        fc.record({ ...channels, duplication: oneOf(0, 0, 1) }),
        fc.record({ ...channels, ...failing }),
        fc.record({ ...channels, ...lying }),
      ),
    }),
    features: ["an end with a message waiting", "an idle action", "lose", "drop", "lie", "a loop"],
  },
  {
    name: "clusters that refuse messages alike, or nearly",
    runs: 3,
    states: { least: 110, most: 400 },
    specs: randomProtocolSpec(refusingProtocol({ fuel: 1 }), fc.oneof(triples, clusters(3, 4)), {
      environment: oneOf({}, {}, { unordered: true }, { loss: 1 }, { crashes: 1 }, { byzantine: 1 }),
      history: never,
    }),
    features: ["an end with a message waiting", "by symmetry"],
  },
  {
    name: "faults on an unreliable network",
    runs: 4,
    states: { most: 500 },
    specs: randomProtocolSpec(
      fc.oneof(scheduled({ fuel: 1 }), refusingProtocol({ fuel: 1 })),
      fc.oneof(pairs, anywhere),
      {
        environment: fc.oneof(
          ...[{}, failing, lying].map((faults) =>
            fc.record({ ...faults, anyInitiators: seldom, unreliable: oneOf(true) }),
          ),
        ),
      },
    ),
    features: ["crash", "restart", "lie", "history", "within", "a loop", "a stop"],
  },
];

test.for(SUITES)("the engine agrees with the naive explorer on $name", async (suite) => {
  const seen = new Set();
  const out = folderWith();
  async function agrees(recipe) {
    const built = { ...buildProtocolSpec(recipe), seen };
    const { spec, specOf, claims } = built;
    const { least = 0, most = 250 } = suite.states ?? {};
    const naive = naively(built, roomFor(most), least);
    const { seed } = recipe.automaton;
    const options = { ...built.options, keepGoing: true };

    const counted = await check(specOf([ANCHOR]), { ...options, reduction: false });
    // The naive link forgets what it loses, so its states are others.
    if (!recipe.environment.unreliable)
      expect(counted.sizes, counted.message).toMatchObject(countsOf(naive.graphs));
    if (counted.verdict === "holds")
      expect(/within/.test(String(counted.qualifiers))).toBe(naive.graphs.some(isBounded));
    expectSame(await check(spec, { ...options, reduction: false }), naive, built);
    const reduced = await check(spec, { ...options, out });
    expectSame(reduced, naive, built);
    // A reduction may be used for one property that is not used for them all.
    const [one] = claims.slice(seed % (claims.length - 1));
    const others = claims.filter((claim) => claim !== one && claim !== ANCHOR).map(({ name }) => name);
    const byName = new Map([...naive.byName].filter(([name]) => !others.includes(name)));
    expectSame(await check(specOf([one, ANCHOR]), options), { ...naive, byName }, built);
    const limits = { keepGoing: seed % 3 > 0, maxStates: 1 + (seed % 40) };
    expectSound(await check(spec, { ...options, ...limits }), naive, built, "holds");
    // Runs after the first 100 are guided.
    const runs = seed % 5 === 0 ? 160 : 4;
    const sampling = { seed, runs, maxStates: 60, minimize: seed % 4 === 0, out: `${out}/fuzz` };
    const sampled = await fuzz(spec, { ...options, ...sampling });
    expectSound(sampled, naive, built, "sampled");

    for (const method of reduced.properties.flatMap(({ methods }) => methods ?? [])) seen.add(`by ${method}`);
    await expectSavedRunsFail(reduced, built, seed);
    await expectSavedRunsFail(sampled, built, seed);
    for (const feature of protocolFeaturesOf(recipe, naive.graphs[0], claims)) seen.add(feature);
  }
  await forRandom(suite.specs, suite.runs, agrees, {
    seen,
    features: suite.features,
    offset: SUITES.indexOf(suite),
  });
});

/** Each replays from its file, and one is minimized too. */
async function expectSavedRunsFail({ properties }, built, seed) {
  const { spec } = built;
  const found = properties.filter(({ counterexample }) => counterexample);
  for (const [at, { name, counterexample }] of found.entries()) {
    expect(await replay(counterexample.file, { spec }), name).toMatchObject({ status: "fails" });
    if (at !== seed % found.length) continue;
    const smaller = await minimize(counterexample.file, { spec });
    expect(smaller.properties[0]?.name, smaller.message).toBe(name);
    expectReal(smaller.properties[0], built);
  }
}
