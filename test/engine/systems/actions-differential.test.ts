import { expect, test } from "vitest";
import * as api from "../../../src/api/index.ts";
import { NO_NETWORK } from "../../../src/check/plan.ts";
import { countsOf } from "../../naive/check.ts";
import { keyOf } from "../../naive/data.ts";
import { expectReal, naively } from "../../support/agreement.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import { asActions, asNext, FEATURES, predicateOf, randomActions } from "../../support/random-actions.ts";
import { buildProperty } from "../../support/random-properties.ts";

function claimsOf([a, b, c, d]) {
  const [p, q] = [predicateOf(a), predicateOf(b)];
  return [
    { form: "invariant", predicate: predicateOf(`!((${a}) && (${b}) && (${c}) && (${d}))`) },
    { form: "reachable", predicate: predicateOf(`(${c}) && !(${d})`) },
    { form: "atEnd", predicate: p },
    { form: "leadsTo", trigger: p, predicate: q },
    { form: "eventuallyAlways", predicate: q },
    { form: "terminates" },
    // It is never false, so the whole search is made.
    { form: "invariant", name: "always", predicate: predicateOf("s.x < 3") },
  ].map((claim) => ({ name: claim.form, ...claim }));
}

/** Unlike `buildProperty`, it leaves the predicates' code in sight, so that their reads are learned too. */
const propertyOf = ({ form, name, trigger, predicate }) =>
  form === "terminates"
    ? api.terminates()
    : Reflect.get(api, form)(name, ...(trigger ? [trigger] : []), predicate);

async function searched(automaton, properties, reduction) {
  const result = await api.check(api.spec({ name: "random", automaton, properties }), {
    keepGoing: true,
    reduction,
  });
  const verdicts = Object.fromEntries(result.properties.map(({ name, verdict }) => [name, verdict]));
  const [{ states, transitions } = {}] = result.sizes;
  return { result, verdicts, counts: { states, transitions } };
}

test("a random machine has the same states and verdicts as actions, as next and in the naive checker", async () => {
  const seen = new Set();
  const agrees = async (recipe) => {
    const automaton = asActions(recipe);
    const twin = asNext(automaton);
    const claims = claimsOf(recipe.conditions);
    const model = { automaton: twin, knows: [] };
    const { graphs, byName } = naively({ model, networks: [NO_NETWORK.wiring], claims }, roomFor(500), 12);
    const verdicts = Object.fromEntries([...byName].map(([name, { verdict }]) => [name, verdict]));
    const [{ states, transitions }] = countsOf(graphs);

    const exact = await searched(automaton, claims.map(propertyOf), false);
    expect([exact.verdicts, exact.counts], exact.result.message).toEqual([verdicts, { states, transitions }]);

    const next = await searched(twin, claims.map(buildProperty), false);
    expect(next.counts).toEqual(exact.counts);
    // Only actions can be strongly fair.
    if (recipe.actions.every(({ fair }) => fair !== "strong")) expect(next.verdicts).toEqual(verdicts);

    // By default, states that differ only in an order that no code can see are one.
    const merged = await searched(automaton, claims.map(propertyOf), true);
    expect(merged.verdicts).toEqual(verdicts);
    const unordered = ({ bag, ...rest }) => keyOf([rest, [...bag].sort()]);
    const fewest = new Set(graphs[0].vertices.map(({ state }) => unordered(state))).size;
    expect(merged.counts.states).toBeGreaterThanOrEqual(fewest);
    if (merged.counts.states < states) seen.add("merged");

    for (const property of exact.result.properties) {
      const { counterexample, name } = property;
      if (counterexample?.story.steps.some(({ read }) => read?.length > 0)) seen.add("learned");
      if (counterexample?.shortest)
        expect(counterexample.steps, name).toBe(byName.get(name).failures[0].steps);
      // A story does not show the order of keys, so it could be taken for another run.
      if (counterexample && !recipe.features.includes("keys")) expectReal(property, { model, claims, seen });
    }
    for (const feature of recipe.features) seen.add(feature);
  };
  await forRandom(randomActions, 30, agrees, {
    seen,
    features: [...FEATURES.slice(1), "merged", "a loop", "learned"],
    always: ["learned"],
  });
});
