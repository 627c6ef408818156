import fc from "fast-check";
import { expect, test } from "vitest";
import * as api from "../../../src/api/index.ts";
import { NO_NETWORK } from "../../../src/check/plan.ts";
import { countsOf } from "../../naive/check.ts";
import { keyOf } from "../../naive/data.ts";
import { expectReal, naively } from "../../support/agreement.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import {
  asActions,
  asNext,
  FEATURES,
  predicateOf,
  randomActions,
  randomRows,
  rowAsActions,
} from "../../support/random-actions.ts";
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

test("with many processes, the steps that sleep or rest are all counted, and lose no state", async () => {
  const properties = [api.invariant("few", predicateOf("s.count < 10"))];
  const seen = new Set();
  const agrees = async ([recipe, isBounded]) => {
    const automaton = rowAsActions(recipe);
    const { start, next } = asNext(automaton).handlers;
    const within = predicateOf(isBounded ? "s.count < 5 && !s.on.includes(true, 7)" : "true");
    const textOf = (state) => JSON.stringify({ ...state, sent: [...state.sent].sort() });
    const found = new Map(start().map((state) => [textOf(state), state]));
    const expected = { states: 0, transitions: 0 };
    for (const state of found.values()) {
      if (!within({ state })) continue;
      fc.pre(++expected.states < roomFor(1000));
      for (const [, after] of next(state)) {
        expected.transitions++;
        if (!found.has(textOf(after))) found.set(textOf(after), after);
      }
    }
    const { sizes } = await api.check(
      api.spec({ name: "row", automaton, properties, ...(isBounded && { within }) }),
    );
    expect(sizes[0]).toMatchObject(expected);
    seen.add(isBounded ? "within" : `${recipe.size} processes`);
  };
  await forRandom(fc.tuple(randomRows, fc.boolean()), 20, agrees, {
    seen,
    features: ["within", "14 processes", "35 processes"],
  });
});
