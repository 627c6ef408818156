import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzz } from "../../../src/api/index.ts";
import { exploreAll, verdictsOf } from "../../naive/check.ts";
import { forRandom, SCALE } from "../../support/differential.ts";
import { randomAutomaton } from "../../support/random-automata.ts";
import { randomNetwork, randomScope } from "../../support/random-networks.ts";
import { buildSpec, randomSpec } from "../../support/random-specs.ts";
import { small } from "../../support/small.ts";

const horizons = fc.option(fc.nat(6), { nil: undefined, freq: 2 });

/** Calls `compare` with each counterexample that fuzz finds, and the naive explorer's failures of that property. */
async function forEachFailure(specs, runs, optionsFor, compare) {
  const seen = new Set();
  let compared = 0;
  async function agrees(recipe) {
    const { spec, options, model, networks, claims } = buildSpec(recipe);
    const naive = small(() => verdictsOf(exploreAll(model, networks, 500), claims, true));
    const sampling = { seed: recipe.automaton.seed, runs: 6, keepGoing: true, maxStates: 60 };
    const result = await fuzz(spec, { ...options, ...sampling, ...optionsFor(recipe) });
    expect(["sampled", "violated", "inconclusive"], result.message).toContain(result.verdict);
    for (const { name, verdict, counterexample } of result.properties) {
      const expected = naive.find((each) => each.name === name);
      const isReached = verdict === "sampled" && name.startsWith("reachable");
      if (isReached) expect(expected.verdict, name).toBe("holds");
      expect(counterexample ? ["violated", "refuted"] : ["sampled", "inconclusive"], name).toContain(verdict);
      if (counterexample === undefined) continue;
      expect(verdict, name).toBe(expected?.verdict);
      compared += Number(compare(counterexample, expected.failures, name));
    }
    if (compared > (runs * SCALE) / 2) seen.add("enough failures");
  }
  await forRandom(specs, runs, agrees, { seen, features: ["enough failures"] });
}

test.for(["synchronous", "asynchronous", "machine"])(
  "what fuzz finds in a %s automaton, the naive explorer finds too",
  async (kind) => {
    const specs = randomSpec(
      randomAutomaton(kind),
      randomNetwork(1, 3),
      kind === "synchronous" ? { horizons } : {},
    );
    await forEachFailure(
      specs,
      5,
      () => ({ minimize: false }),
      ({ steps }, failures, name) => {
        expect(steps, name).toBeGreaterThanOrEqual(Math.min(...failures.map(({ steps }) => steps)));
        return true;
      },
    );
  },
);

test.for([
  ["synchronous", {}],
  ["asynchronous", { burst: 1, fuel: 1 }],
  ["machine", {}],
])("a %s failure that is called the smallest is so for the naive explorer", async ([kind, limits]) => {
  const automata = randomAutomaton(kind, { blind: true, ...limits });
  const specs = randomSpec(automata, randomScope(3), kind === "synchronous" ? { horizons } : {});
  await forEachFailure(
    specs,
    2,
    ({ place }) => ({ nodes: place.maxNodes }),
    (found, failures, name) => {
      // The naive explorer does not tell one exception from another.
      if (found.minimality !== "smallest" || name === "no handler throws") return false;
      const sized = failures.map(({ network, steps }) => ({
        nodes: network.uids.length,
        links: network.links,
        steps,
      }));
      const [{ nodes, links }] = sized.sort((a, b) => a.nodes - b.nodes || a.links - b.links);
      expect(found, name).toMatchObject({ nodes, links, shortest: true });
      expect(sized, name).toContainEqual({ nodes, links, steps: found.steps });
      return true;
    },
  );
});
