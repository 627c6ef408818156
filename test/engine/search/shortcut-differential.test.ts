import fc from "fast-check";
import { expect, test } from "vitest";
import { asynchronous, cluster, spec } from "../../../src/api/index.ts";
import { CompiledSpec } from "../../../src/engine/properties/compiled-spec.ts";
import { BreadthFirst } from "../../../src/engine/search/breadth-first.ts";
import { StateGraph } from "../../../src/engine/search/state-graph.ts";
import { SymmetryFinder } from "../../../src/engine/strategies/symmetry/discover.ts";
import { automorphismsOf } from "../../../src/engine/strategies/symmetry/group.ts";
import { Asymmetry } from "../../../src/engine/strategies/symmetry/mirror.ts";
import { Orbits } from "../../../src/engine/strategies/symmetry/orbits.ts";
import { QuotientSystem } from "../../../src/engine/strategies/symmetry/quotient-system.ts";
import { movesFrom, play } from "../../../src/engine/systems/moves.ts";
import { START, STUTTER } from "../../../src/engine/systems/system.ts";
import { Random } from "../../../src/model/base/random.ts";
import { Topology } from "../../../src/model/network/network.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { withTraps } from "../../../src/usercode/traps.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import { buildProperty } from "../../support/random-properties.ts";
import { buildProtocol, randomProtocol, refusingProtocol } from "../../support/random-protocols.ts";
import { ANCHOR } from "../../support/random-specs.ts";

// The naive explorer checks `events` and `fire`, but only on a few nodes. Here they in turn check the search's own
// `expand`, on clusters with more events than bits, and from deep inside a run.

const oneOf = fc.constantFrom;
const recipes = fc.record({
  automaton: randomProtocol("asynchronous"),
  nodes: oneOf(2, 3, 3, 3, 4, 4, 5, 6, 8, 12),
  steps: fc.nat(25),
  environment: fc.record({
    unordered: oneOf(false, false, true),
    anyInitiators: oneOf(false, false, false, true),
    loss: oneOf(0, 0, 1, 2),
    duplication: oneOf(0, 0, 0, 1),
    crashes: oneOf(0, 0, 1, 2, 3),
    restarts: oneOf(0, 1, 1, 2),
    byzantine: oneOf(0, 0, 0, 1),
  }),
});

const refusing = fc
  .tuple(recipes, refusingProtocol())
  .map(([recipe, automaton]) => ({ ...recipe, automaton }));

const unreliable = fc.oneof(recipes, refusing).map(({ environment, ...recipe }) => ({
  ...recipe,
  environment: { ...environment, unreliable: true, unordered: false, loss: 0, duplication: 0 },
}));

function systemOf(automaton, { nodes, environment }, host) {
  const scope = cluster(nodes);
  const written = spec({
    name: "random",
    automaton,
    scope,
    lies: environment.byzantine ? () => [{ number: 0 }, { number: 2 }] : undefined,
    properties: [buildProperty(ANCHOR)],
  });
  const network = new Topology({ ...scope.given.ofSize(nodes)[0].wiring, environment });
  return new CompiledSpec(written, host).instantiate(network, []).base;
}

/** Mostly by events that must happen, so that faults are left for the search. */
function afterRandomSteps(system, steps, random) {
  let state = new Int32Array(system.slots);
  for (let step = 0; step <= steps; step++) {
    const all = step === 0 ? [START] : system.events(state);
    const events = all.filter(
      (event) => step === 0 || !system.isOptional?.(state, event) || !random.below(8),
    );
    if (events.length === 0) break;
    const pick = (_, count) => (random.below(4) ? 0 : random.below(count));
    const { effect } = play(system, state.slice(), events[random.below(events.length)], pick);
    if (effect.failure && step === 0) return undefined;
    if (!effect.failure) state = effect.state;
  }
  return state;
}

function startingAt(system, first) {
  return {
    slots: system.slots,
    bound: (slot) => system.bound(slot),
    expand: (...args) => system.expand(...args),
    fire(_state, _event, _pick, sink) {
      sink.begin();
      for (const [slot, value] of first.entries()) sink.set(slot, value);
      sink.end(0);
    },
  };
}

const NO_PROPERTIES = { findings: [], state() {}, stateWithSameNodes() {}, end() {} };
const OPTIONS = { maxStates: Infinity, maxDepth: Infinity, isWanted: () => true };

/** Layer by layer, as far as there is time for. */
function compareLayers(system, first, host) {
  const graph = new StateGraph(host);
  const search = new BreadthFirst(graph, startingAt(system, first), NO_PROPERTIES, OPTIONS);
  const depths = new Map([[first.join(), 0]]);
  const expected = { transitions: 0, graded: true };
  let throws = false;
  for (let layer = [first], depth = 1; layer.length > 0; depth++) {
    const next = [];
    for (const state of layer) {
      for (const { effect } of movesFrom(system, state)) {
        if (expected.transitions > roomFor(6000)) return search;
        throws ||= effect.failure !== undefined;
        if (effect.failure) continue;
        const key = effect.state.join();
        if (effect.hints !== STUTTER) expected.transitions++;
        if (!depths.has(key)) {
          depths.set(key, depth);
          next.push(effect.state);
        }
        if (depths.get(key) < depth) expected.graded = false;
      }
    }
    search.nextLayer();
    const found = Array.from({ length: graph.size }, (_, index) => graph.load(index).join());
    expect(found.filter((key) => !depths.has(key))).toEqual([]);
    expect(found.length).toBe(depths.size);
    expect({ transitions: search.transitions, graded: search.graded }).toEqual(expected);
    expect(search.exceptionAt !== undefined).toBe(throws);
    layer = next;
  }
  return search;
}

function bySymmetry(system, host) {
  const group = new SymmetryFinder(system, automorphismsOf(system.network)).group();
  return group.order > 1 ? new QuotientSystem(system, new Orbits(system, group, host)) : undefined;
}

test.for([
  ["a search", 30, recipes, (system) => system, ["wide"]],
  ["a search by symmetry", 15, recipes.filter(({ nodes }) => nodes < 7), bySymmetry, []],
  ["a search in which messages wait", 15, refusing, (system) => system, ["wide"]],
  ["such a search by symmetry", 15, refusing.filter(({ nodes }) => nodes < 7), bySymmetry, []],
  ["a search of an unreliable network", 15, unreliable, (system) => system, ["wide"]],
  ["that search by symmetry", 15, unreliable.filter(({ nodes }) => nodes < 7), bySymmetry, []],
])("%s has the same layers and counts with its sleep sets", async ([name, runs, drawn, wrap, more]) => {
  const seen = new Set();
  function agrees({ automaton, steps, ...place }) {
    const host = nodeHost();
    const lied = place.environment.byzantine > 0;
    try {
      const system = wrap(systemOf(buildProtocol({ ...automaton, lied }), place, host), host);
      const first = system && afterRandomSteps(system, steps, new Random(automaton.seed));
      if (first === undefined || compareLayers(system, first, host).leftOut === 0) return;
    } catch (error) {
      if (error instanceof Asymmetry) return;
      throw error;
    }
    for (const [name, value] of Object.entries(place.environment)) if (value) seen.add(name);
    if (place.nodes > 5) seen.add("wide");
  }
  const features = [
    ...(name.match(/unreliable|^that/) ? ["unreliable"] : ["unordered", "loss", "duplication"]),
    "anyInitiators",
    "crashes",
    "restarts",
    "byzantine",
    ...more,
  ];
  await forRandom(drawn, runs, async (recipe) => withTraps(() => agrees(recipe)), { seen, features });
});

test("a step that a crash cuts short may have only a node to hear of it that another such step stops", () => {
  const sendsOnce = {
    when: (hasSent, { uid }) => !hasSent && uid < 3,
    run(_, { uid, sendTo }) {
      sendTo(uid === 1 ? 3 : 1, "hello");
      return true;
    },
  };
  const automaton = asynchronous({
    start: () => false,
    actions: { sendsOnce },
    receive() {},
    output: () => null,
  });
  withTraps(() => {
    const host = nodeHost();
    const system = systemOf(automaton, { nodes: 3, environment: { crashes: 2 } }, host);
    expect(compareLayers(system, afterRandomSteps(system, 0, new Random(1)), host).finished).toBe(true);
  });
});
