import fc from "fast-check";
import { expect, test } from "vitest";
import * as r from "../../../src/api/index.ts";
import { expectedSteps, isAlmostSure, stayingAmong } from "../../naive/chance.ts";
import { explore } from "../../naive/explore.ts";
import { follow } from "../../naive/follow.ts";
import { breaks, judgeLiveness } from "../../naive/liveness.ts";
import { ring } from "../../naive/networks.ts";
import { forRandom } from "../../support/differential.ts";

// Two nodes with three states each. What a handler does is a random tree of flips and choices.

const leaf = fc.record({ next: fc.nat(2), says: fc.constantFrom(0, 1, 0, 1, null) });
const forkOf = (branch) =>
  fc.record({ by: fc.constantFrom("flip", "flip", "choose"), ways: fc.tuple(branch, branch) });
const tree = fc.oneof(leaf, forkOf(leaf), forkOf(fc.oneof(leaf, forkOf(leaf))), forkOf(forkOf(leaf)));
const trees = (length) => fc.array(tree, { minLength: length, maxLength: length });
const goal = fc.uniqueArray(fc.integer({ min: 1, max: 8 }), { minLength: 1, maxLength: 4 });

const walk = (at, node) => (at.by ? walk(node[at.by](at.ways), node) : at);
const isIn =
  (pairs) =>
  ({ outputs: [a, b] }) =>
    pairs.includes(3 * a + b);

const inRounds = fc
  .record({
    table: trees(6),
    goal,
    environment: fc.constantFrom({}, {}, {}, { loss: 1 }, { crashes: 1, restarts: 1 }, { byzantine: 1 }),
  })
  .map((recipe) => ({ ...recipe, kind: "rounds" }));

const inEvents = fc
  .record({
    table: trees(6),
    goal,
    tick: fc.option(
      fc.record({
        table: trees(3),
        off: fc.nat(3),
        how: fc.constantFrom({}, { fair: "strong" }, { optional: true }, { whenIdle: true }),
      }),
    ),
    environment: fc.constantFrom(
      {},
      {},
      { unordered: true },
      { unreliable: true },
      { crashes: 1 },
      { loss: 1 },
    ),
  })
  .map((recipe) => ({ ...recipe, kind: "events" }));

function build({ kind, table, tick, environment }) {
  const shared = { start: () => 0, output: (state) => state };
  const take = (at, node, maySend) => {
    const { next, says } = walk(at, node);
    if (maySend && says !== null) node.send(0, says);
    return next;
  };
  const automaton =
    kind === "rounds"
      ? r.synchronous({
          ...shared,
          msgs: (state) => state % 2,
          trans: (state, [heard], node) => walk(table[2 * state + (heard ?? 0)], node).next,
          recover: () => 0,
        })
      : r.asynchronous({
          ...shared,
          wake: (_, { send }) => send(0, 0),
          receive: (state, heard, _, node) => take(table[2 * state + heard], node, true),
          actions: tick
            ? {
                tick: {
                  ...tick.how,
                  when: (state) => state !== tick.off,
                  // On any other network the channels would fill for ever.
                  run: (state, node) => take(tick.table[state], node, environment.unreliable),
                },
              }
            : {},
        });
  return {
    name: "chance",
    automaton,
    environment,
    knows: [],
    ...(environment.byzantine && { lies: () => [0, 1] }),
  };
}

test.each([
  ["rounds", inRounds, ["costs"]],
  ["schedules", inEvents, ["a stop"]],
])("almostSurely in %s agrees with the naive solver", async (_, recipes, more) => {
  const seen = new Set();
  async function agrees(recipe) {
    const [model, predicate] = [build(recipe), isIn(recipe.goal)];
    const graph = explore(model, ring([1, 2], false));
    const spec = r.spec({ ...model, until: predicate, properties: [r.almostSurely("goal", predicate)] });
    const holds = isAlmostSure(graph, predicate);
    const [{ verdict, counterexample }] = (await r.check(spec, { ring: "1,2" })).properties;
    expect(verdict).toBe(holds ? "holds" : "violated");
    const claim = { form: "eventually", predicate };
    if (holds && judgeLiveness(graph, claim).steps < Infinity) seen.add("only almost surely");
    if (!holds) {
      const { story } = counterexample;
      const { path, edges, loopsTo } = follow(model, story);
      expect(path.some(({ view }) => predicate(view))).toBe(false);
      if (!recipe.environment.unreliable) expect(breaks(graph, claim, { path, edges, loopsTo })).toBe(true);
      if (loopsTo === undefined) seen.add("a stop");
      else if (story.failure.detail.includes("leaves out no outcome") && !recipe.environment.unreliable) {
        expect(stayingAmong([...new Set(path.slice(loopsTo))])).not.toEqual([]);
        if (JSON.stringify(story.steps.slice(loopsTo + 1)).includes("flipped")) seen.add("a loop with flips");
      }
    } else if (recipe.kind === "rounds" && Object.keys(recipe.environment).length === 0) {
      const [{ expected }] = (await r.costs(spec, { ring: "1,2" })).sizes;
      if (!expected?.flips) return;
      expect(expected.rounds.least.max).toBeCloseTo(expectedSteps(graph, predicate, Math.min), 4);
      expect(expected.rounds.greatest.max).toBeCloseTo(expectedSteps(graph, predicate, Math.max), 4);
      seen.add("costs");
    }
  }
  await forRandom(recipes, 40, agrees, {
    seen,
    features: ["only almost surely", "a loop with flips", ...more],
  });
});

const action = fc.record({
  table: trees(3),
  cell: fc.constantFrom("a", "b"),
  guard: fc.constantFrom("a", "b"),
  off: fc.nat(4),
  how: fc.constantFrom({}, {}, { fair: "strong" }, { optional: true }),
});

// A lone node that only has actions is a machine, so the naive solver is given that.
test("almostSurely of a machine agrees with the naive solver", async () => {
  const seen = new Set();
  async function agrees({ list, goal }) {
    const start = () => ({ a: 0, b: 0 });
    const actionsWith = (toolsAt) =>
      Object.fromEntries(
        list.map(({ table, cell, guard, off, how }, place) => {
          const run = (state, ...rest) => {
            state[cell] = walk(table[state[cell]], rest[toolsAt]).next;
          };
          return [`action${place}`, { ...how, when: (state) => state[guard] !== off, run }];
        }),
      );
    const predicate = ({ a, b }) => goal.includes(3 * a + b);
    const node = r.asynchronous({ start, receive() {}, actions: actionsWith(0), output: (state) => state });
    const holds = isAlmostSure(explore({ automaton: node }, ring([1], false)), ({ outputs }) =>
      predicate(outputs[0]),
    );
    const automaton = r.machine({ start: () => [start()], actions: actionsWith(1) });
    const properties = [r.almostSurely("goal", ({ state }) => predicate(state))];
    const { verdict } = await r.check(r.spec({ name: "chance", automaton, properties }));
    expect(verdict).toBe(holds ? "holds" : "violated");
    seen.add(verdict);
  }
  const recipes = fc.record({ list: fc.array(action, { minLength: 2, maxLength: 3 }), goal });
  await forRandom(recipes, 100, agrees, { seen, features: ["holds", "violated"] });
});
