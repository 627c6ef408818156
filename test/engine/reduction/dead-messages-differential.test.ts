import fc from "fast-check";
import { expect, test } from "vitest";
import { check, replay } from "../../../src/api/index.ts";
import { expectSame, naively } from "../../support/agreement.ts";
import { useBudgets } from "../../support/budgets.ts";
import { folderWith } from "../../support/cli.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import { buildProtocolSpec, randomProtocolSpec } from "../../support/random-protocol-specs.ts";
import { randomProtocol, refusingProtocol } from "../../support/random-protocols.ts";
import { ANCHOR } from "../../support/random-specs.ts";
import { unwatched } from "../../support/unwatched.ts";

const oneOf = fc.constantFrom;
const clusters = oneOf(2, 2, 3, { a: 1, b: 1 }, { a: 1, b: 2 }).map((cluster) => ({ cluster }));
const seldom = oneOf(false, false, false, true);

// Fuel never comes back, so the first two rules ignore a message for good. The last only seems to.
const STALE = [
  ({ fuel }) => fuel === 0,
  ({ fuel }, { number }) => fuel <= number,
  ({ fuel, value }, { number }) => fuel === 0 && value !== number,
];
const automata = (fixed, protocols = randomProtocol("asynchronous", fixed)) =>
  fc.tuple(protocols, oneOf(...STALE)).map(([recipe, isStale]) => ({ ...recipe, isStale }));

const faults = {
  anyInitiators: seldom,
  crashes: oneOf(0, 0, 1),
  restarts: oneOf(0, 1),
  byzantine: oneOf(0, 0, 0, 0, 1),
};
const budgeted = { unordered: seldom, loss: oneOf(0, 0, 1), duplication: oneOf(0, 0, 0, 1) };
const history = oneOf(undefined, undefined, undefined, undefined, undefined, 1);

const SUITES = [
  {
    name: "reliable channels",
    specs: randomProtocolSpec(automata(), clusters, {
      environment: fc.record({ unordered: seldom }),
      history,
    }),
    features: ["leadsTo violated", "eventually holds", "terminates violated", "a loop", "a stop"],
  },
  {
    name: "faults",
    specs: randomProtocolSpec(automata({ fuel: 1 }), clusters, {
      environment: fc.record({ ...faults, ...budgeted }),
      history,
    }),
    features: ["crash", "restart", "lie", "loss", "duplication", "unordered", "anyInitiators"],
  },
  {
    name: "an unreliable network",
    specs: randomProtocolSpec(
      fc.oneof(automata({ fuel: 1 }), automata({}, refusingProtocol({ fuel: 1 }))),
      clusters,
      {
        environment: fc.record({ ...faults, unreliable: oneOf(true) }),
        history,
      },
    ),
    features: ["crash", "restart", "atEnd holds", "atEnd violated", "everyNodeStep violated"],
  },
  {
    name: "operations on a shared object",
    specs: randomProtocolSpec(automata({ operations: 2, fuel: 1 }), clusters, {
      environment: oneOf({}, { unreliable: true }),
      history,
    }),
    features: ["linearizable holds", "linearizable violated"],
  },
  {
    name: "messages that wait to be accepted",
    specs: randomProtocolSpec(automata({}, refusingProtocol({ fuel: 1 })), clusters, {
      environment: fc.oneof(fc.constant({}), fc.record({ ...faults, ...budgeted })),
      history,
    }),
    features: ["loss", "a loop", "a stop"],
  },
];

test.for(SUITES)("dropping dead messages changes no answer on $name", async (suite) => {
  const seen = new Set();
  const out = folderWith();
  async function agrees(recipe) {
    const built = { ...buildProtocolSpec(recipe), seen };
    const { specOf, claims } = built;
    const naive = naively(built, roomFor(400));
    const options = { ...built.options, keepGoing: true, out };
    // With no budget for a shortest run, each story is the reduced search's own.
    useBudgets({ small: 0, medium: 0, shortestRun: 1, trial: 1e6 });

    const lists = new Set();
    const predicate = unwatched(({ nodes }) => lists.add(listOf(nodes)).size > 0);
    const listed = await check(specOf([{ form: "invariant", name: "lists", predicate }]), options);
    // Past an exception, a reduced search does not look for more.
    if (listed.verdict === "violated") return expect(naive.graphs[0].thrownAt).toBeLessThan(Infinity);
    expect(lists).toEqual(new Set(naive.graphs[0].vertices.map(({ view }) => listOf(view.nodes))));
    const [method = "full search"] = listed.properties[0].methods ?? [];
    seen.add(method);
    if (!method.includes("dead")) return;
    for (const [name, value] of Object.entries(recipe.environment)) if (value) seen.add(name);

    // Each alone too: a failure sends the other properties round again, which could hide a false proof.
    for (const some of [claims, ...claims.slice(0, -1).map((claim) => [claim, ANCHOR])]) {
      const result = await check(specOf(some), options);
      const byName = new Map(some.map(({ name }) => [name, naive.byName.get(name)]));
      expectSame(result, { ...naive, byName }, built, false);
      for (const { counterexample } of some === claims ? result.properties : [])
        if (counterexample)
          expect(await replay(counterexample.file, { spec: built.spec })).toMatchObject({ status: "fails" });
    }
  }
  const features = [...suite.features, "dropping dead messages", "symmetry, dropping dead messages"];
  await forRandom(suite.specs, 8, agrees, { seen, features, offset: SUITES.indexOf(suite) });
});

function listOf(nodes) {
  const plain = (_, value) => (value instanceof Set ? [...value].sort() : value);
  return JSON.stringify(
    nodes.map(({ state: { value, fuel, heard, operations }, awake, crashed, byzantine }) => [
      [value, fuel, heard, operations.length],
      [awake, crashed, byzantine],
    ]),
    plain,
  );
}
