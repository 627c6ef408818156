import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { check, costs, spec } from "../../../src/api/index.ts";
import { Pass } from "../../../src/engine/search/pass.ts";
import { Certifier } from "../../../src/engine/strategies/partial-order/fixed-histories.ts";
import { Histories } from "../../../src/engine/strategies/partial-order/histories.ts";
import { PersistentSystem } from "../../../src/engine/strategies/partial-order/persistent-system.ts";
import { exploreAll, verdictsOf } from "../../naive/check.ts";
import { costsOf } from "../../naive/costs.ts";
import { trappedIn } from "../../naive/judge.ts";
import { aimClaim, randomAim, tightClaims } from "../../support/aimed-claims.ts";
import { useBudgets } from "../../support/budgets.ts";
import { forRandom } from "../../support/differential.ts";
import { buildOrderly, randomOrderly } from "../../support/orderly-automata.ts";
import { buildAutomaton, randomAutomaton } from "../../support/random-automata.ts";
import { buildPlace, randomNetwork } from "../../support/random-networks.ts";
import { buildClaim, buildProperty, randomProperty } from "../../support/random-properties.ts";
import { small } from "../../support/small.ts";

const MAX_STATES = 250;

// These only watch, to tell which reductions fired.
const passes = vi.spyOn(Pass.prototype, "run");
const certify = vi.spyOn(Certifier.prototype, "certify");
const computeClocks = vi.spyOn(Histories.prototype, "computeClocks");
const applyCycleProviso = vi.spyOn(PersistentSystem.prototype, "applyCycleProviso");
afterAll(() => vi.restoreAllMocks());

const hashed = (fixed) => randomAutomaton("asynchronous", { knows: [], ...fixed });

const SUITES = [
  {
    name: "order-sensitive automata",
    runs: 10,
    automata: hashed({ chooses: 0, loops: false }),
    fired: ["certificate", "persistent sets", "visibility"],
  },
  {
    name: "nearly order-free automata",
    runs: 25,
    automata: randomOrderly(),
    fired: ["certificate", "lowered need", "refusal", "persistent sets", "visibility"],
  },
  {
    name: "cyclic automata",
    runs: 10,
    automata: fc.oneof(
      hashed({ loops: true, fuel: 1, burst: 1 }),
      randomOrderly({ rallies: true, length: 1 }),
    ),
    fired: ["cycle condition", "persistent sets", "visibility"],
  },
  {
    name: "automata that choose",
    runs: 10,
    automata: fc.oneof(hashed({ chooses: 3, fuel: 1 }), randomOrderly({ quirk: "chooses", rarity: 3 })),
    fired: ["persistent sets", "visibility"],
  },
];

test.for(SUITES)("reductions change no answer on $name", async ({ runs, automata, fired }) => {
  const seen = new Set();
  const recipes = fc.record({
    automaton: automata,
    place: fc.oneof(randomNetwork(1, 3), randomNetwork(3, 4)),
    aims: fc.array(randomAim, { minLength: 3, maxLength: 3 }),
    blind: fc.array(randomProperty("asynchronous"), { minLength: 2, maxLength: 2 }),
  });
  async function agrees(recipe) {
    const { graph, claims, run } = build(recipe);
    const naively = (some) => naiveAnswers(verdictsOf([graph], some, true));
    const all = [...claims, ANCHOR];
    const expected = naively(all);
    useBudgets({ shortestRun: 1e6, patience: 1e6, trial: 1e6, whileOneWaits: 1e6 });
    expect(answers(await run(check, all, { keepGoing: true, reduction: false }))).toEqual(expected);
    expect(answers(await run(check, all, { keepGoing: true }))).toEqual(expected);

    // Each alone too: one failure sends all the open properties to the full search, which would hide a false proof.
    for (const claim of claims) {
      vi.clearAllMocks();
      const result = await run(check, [claim, ANCHOR], { keepGoing: true });
      expect(answers(result)).toEqual(naively([claim, ANCHOR]));
      for (const each of [...firedOn(graph), result.properties[0].verdict]) seen.add(each);
    }

    if (graph.thrownAt === Infinity) {
      for (const claim of tightClaims(graph)) {
        const isTrapped = claim.form === "atEnd" && trappedIn(graph).length > 0;
        const verdict = claim.unseen.size > 0 && !isTrapped ? "holds" : "inconclusive";
        vi.clearAllMocks();
        expect([(await run(check, [claim])).verdict, [...claim.unseen]], claim.form).toEqual([verdict, []]);
        for (const each of firedOn(graph)) seen.add(each);
      }
      const { messages } = costsOf(graph);
      for (const reduction of [true, false]) {
        const { sizes } = await run(costs, [], { reduction });
        expect(sizes[0].messages?.max ?? Infinity).toBe(messages);
      }
    }

    const { seed } = recipe.automaton;
    useBudgets({
      shortestRun: 1 + (seed % 37),
      patience: 1 + (seed % 11),
      trial: 1 + (seed % 19),
      whileOneWaits: 1 + (seed % 53),
    });
    const hurried = await run(check, all, { keepGoing: true });
    // Past an exception, a search that was cut short does not look for more.
    expectSound(hurried, expected, graph.thrownAt === Infinity);
    const limited = await run(check, claims, { keepGoing: seed % 2 === 0, maxStates: 1 + (seed % 53) });
    expectSound(limited, expected, false);
    if (hurried.properties.some(({ counterexample }) => counterexample?.minimality)) seen.add("minimized");
  }
  const features = [...fired, "holds", "violated", "refuted", "minimized"];
  await forRandom(recipes, runs, agrees, { seen, features, always: fired.slice(0, 1) });
});

/** It never fails, so the engine cannot stop before it has covered every run. */
const ANCHOR = { form: "invariant", name: "anchor", predicate: () => true };

function build({ automaton: recipe, place, aims, blind }) {
  const { scope, options, networks } = buildPlace(place);
  const automaton = recipe.kind ? buildAutomaton(recipe) : buildOrderly(recipe, networks[0].uids);
  const graph = small(() => exploreAll({ automaton }, networks, MAX_STATES)[0]);
  // A simulation needs a second automaton from the same recipe.
  const isUsable = ({ form, parts = [] }) => recipe.kind || (form !== "simulates" && parts.every(isUsable));
  const drawn = [
    ...aims.map((aim, index) => aimClaim(aim, graph, `aimed ${index}`)),
    ...blind
      .filter(isUsable)
      .map((each, index) =>
        buildClaim(each, recipe, each.form === "terminates" ? each.form : `blind ${index}`),
      ),
  ];
  const claims = [...new Map(drawn.map((claim) => [claim.name, claim])).values()];
  small(() => verdictsOf([graph], claims, true));
  const run = (command, some, more) =>
    command(spec({ name: "random", automaton, scope, properties: some.map(buildProperty) }), {
      ...options,
      ...more,
    });
  return { graph, claims, run };
}

function naiveAnswers(verdicts) {
  return verdicts.map(({ name, verdict, failures }) => ({ name, verdict, steps: failures[0]?.steps }));
}

function answers({ properties }) {
  return properties.map(({ name, verdict, counterexample }) => ({
    name,
    verdict,
    steps: counterexample?.steps,
  }));
}

/** What is decided is right, and a run that is called the shortest is. */
function expectSound({ properties, message }, expected, decidesAll) {
  for (const { name, verdict, counterexample } of properties) {
    const truth = expected.find((each) => each.name === name);
    expect([truth.verdict, ...(decidesAll ? [] : ["inconclusive"])], `${name}: ${message}`).toContain(
      verdict,
    );
    if (counterexample?.shortest) expect(counterexample.steps, name).toBe(truth.steps);
    else if (counterexample) expect(counterexample.steps, name).toBeGreaterThanOrEqual(truth.steps);
  }
}

/** In the last check. A search counts only if it was completed, and with fewer states than there are. */
function firedOn({ vertices }) {
  const certified = certify.mock.results[0].value !== undefined;
  const { contexts, results } = passes.mock;
  const reduced = contexts
    .filter((_, call) => {
      const { complete, states, findings } = results[call].value ?? {};
      return complete && states < vertices.length && findings.length === 0;
    })
    .map(({ model }) => model.system)
    .filter((system) => system instanceof PersistentSystem);
  const fired = {
    certificate: certified,
    "lowered need": certified && computeClocks.mock.calls.length > 1,
    refusal: !certified && computeClocks.mock.calls.length > 0,
    "persistent sets": reduced.some(({ visible }) => !visible),
    visibility: reduced.some(({ visible }) => visible),
    "cycle condition": reduced.length > 0 && applyCycleProviso.mock.calls.length > 0,
  };
  return Object.keys(fired).filter((name) => fired[name]);
}
