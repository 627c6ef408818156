import fc from "fast-check";
import { expect, test } from "vitest";
import { check, fuzz, minimize, replay } from "../../src/index.ts";
import { countsOf } from "../naive/check.ts";
import { isBounded } from "../naive/judge.ts";
import { expectReal, expectSame, expectSound, naively } from "../support/agreement.ts";
import { folderWith } from "../support/cli.ts";
import { forRandom, SCALE } from "../support/differential.ts";
import { randomMachine } from "../support/random-machines.ts";
import { randomGraph, randomRing } from "../support/random-networks.ts";
import { buildProtocolSpec, randomProtocolSpec } from "../support/random-protocol-specs.ts";
import { randomProtocol } from "../support/random-protocols.ts";
import { ANCHOR } from "../support/random-specs.ts";

const MAX_STATES = 250 * Math.min(SCALE, 4);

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
    runs: 12,
    specs: randomProtocolSpec(scheduled(), anywhere, {
      environment: fc.oneof(fc.constant({}), fc.record({ ...channels, duplication: oneOf(0, 0, 1) })),
    }),
    features: [],
  },
  {
    name: "clusters of interchangeable nodes, and of nearly such",
    runs: 12,
    specs: randomProtocolSpec(
      scheduled({ fuel: 1 }),
      fc.oneof(triples, clusters(2, 3, { a: 1, b: 3 }, { a: 2, b: 2 })),
    ),
    features: [],
  },
  {
    name: "crashes and restarts under schedules",
    runs: 12,
    specs: randomProtocolSpec(scheduled({ fuel: 1 }), fc.oneof(pairs, anywhere), {
      environment: fc.record({ ...channels, ...failing }),
    }),
    features: [],
  },
  {
    name: "traitors under schedules",
    runs: 12,
    specs: randomProtocolSpec(scheduled({ fuel: 1 }), fc.oneof(pairs, anywhere), {
      environment: fc.record({ ...channels, ...lying }),
    }),
    features: [],
  },
  {
    name: "roles and restarts in rounds",
    runs: 12,
    specs: randomProtocolSpec(inRounds(), anywhere, {
      environment: fc.oneof(fc.constant({}), fc.record({ loss: channels.loss, ...failing })),
      horizon,
    }),
    features: [],
  },
  {
    name: "traitors in rounds",
    runs: 12,
    specs: randomProtocolSpec(inRounds(), anywhere, {
      environment: fc.record({ loss: channels.loss, ...lying }),
      horizon,
    }),
    features: [],
  },
  {
    name: "operations on a shared object",
    runs: 12,
    specs: randomProtocolSpec(
      fc.oneof(
        scheduled({ operations: 2, names: "none" }),
        scheduled({ operations: 1 }),
        inRounds({ operations: 2 }),
      ),
      fc.oneof(pairs, pairs, triples),
      { environment: oneOf({}, {}, {}, { crashes: 1, restarts: 1 }, { byzantine: 1 }) },
    ),
    features: [],
  },
  {
    name: "fair machines",
    runs: 12,
    specs: randomProtocolSpec(randomMachine, randomRing(1, 1), { history: never }),
    features: [],
  },
];

test.for(SUITES)("the engine agrees with the naive explorer on $name", async ({ runs, specs, features }) => {
  const seen = new Set();
  const out = folderWith();
  await forRandom(specs, runs, async (recipe) => {
    const built = { ...buildProtocolSpec(recipe), seen };
    const { spec, specOf, options, claims } = built;
    const naive = naively(built, MAX_STATES);
    const { seed } = recipe.automaton;
    const whole = { ...options, keepGoing: true };

    const counted = await check(specOf([ANCHOR]), { ...whole, reduction: false });
    expect(counted.sizes, counted.message).toMatchObject(countsOf(naive.graphs));
    expect(/within/.test(String(counted.qualifiers))).toBe(naive.graphs.some(isBounded));
    expectSame(await check(spec, { ...whole, reduction: false }), naive, built);
    const reduced = await check(spec, { ...whole, out });
    expectSame(reduced, naive, built);
    // A reduction may be used for one property that is not used for them all.
    const claim = claims[seed % (claims.length - 1)];
    const byName = new Map(
      [...naive.byName].filter(([name]) => name === claim.name || !claims.some((each) => each.name === name)),
    );
    expectSame(
      await check(specOf([claim, ANCHOR]), whole),
      { ...naive, byName: byName.set("anchor", naive.byName.get("anchor")) },
      built,
    );
    expectSound(await check(spec, { ...options, maxStates: 1 + (seed % 40) }), naive, built, "holds");
    const sampled = await fuzz(spec, {
      ...whole,
      seed,
      runs: 4,
      maxStates: 60,
      minimize: seed % 4 === 0,
      out: `${out}/fuzz`,
    });
    expectSound(sampled, naive, built, "sampled");

    for (const { properties } of [reduced, sampled]) {
      const found = properties.filter(({ counterexample }) => counterexample);
      for (const { name, counterexample } of found.filter(
        (_, at) => SCALE > 1 || at === seed % found.length,
      )) {
        expect(await replay(counterexample.file, { spec }), name).toMatchObject({ status: "fails" });
        if (name !== found[seed % found.length].name) continue;
        const smaller = await minimize(counterexample.file, { spec });
        expect(smaller.properties[0]?.name, smaller.message).toBe(name);
        expectReal(smaller.properties[0], built);
      }
    }
  });
  expect(features.filter((feature) => !seen.has(feature))).toEqual([]);
});
