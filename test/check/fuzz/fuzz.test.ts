import fc from "fast-check";
import {
  arbitraryNetwork,
  arbitrarySchedule,
  atEnd,
  everyNode,
  falseClaim,
  fuzz,
  graphs,
  invariant,
  machine,
  reachable,
  rings,
  run,
  simulates,
  spec,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";
import asyncLcr from "../../../specs/async-lcr/spec.ts";
import yoyo from "../../../specs/yoyo/spec.ts";
import anyLargerElects from "../../mutants/async-lcr/any-larger-elects.ts";
import endlessAnnouncement from "../../mutants/yoyo/endless-announcement.ts";
import { foundIn } from "../../support/saved.ts";
import { counter, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";

function fuzzed(automaton, properties, fields = {}, options = {}) {
  const scope = automaton.kind === "machine" ? undefined : rings({ maxNodes: 2 });
  return fuzz(spec({ name: "test", automaton, properties, scope, ...fields }), {
    seed: 1,
    runs: 20,
    ...options,
  });
}

test.each(["lcr", "async-lcr", "async-flood", "floodmax", "opt-floodmax", "yoyo"])(
  "%s is sampled, and nothing about it holds",
  async (name) => {
    const result = await fuzz(name, { seed: 1, runs: 12, maxNodes: 14 });
    expect(result.verdict).toBe("sampled");
    expect(verdicts(result).filter((verdict) => verdict !== "sampled" && verdict !== "refuted")).toEqual([]);
  },
);

test("the seed in a result gives the same runs again, and another seed does not", async () => {
  const options = { automaton: anyLargerElects, nodes: 30, minimize: false };
  const first = await fuzz(asyncLcr, options);
  const again = await fuzz(asyncLcr, { ...options, seed: first.seed });
  expect({ ...again, seconds: 0 }).toEqual({ ...first, seconds: 0 });
  const [one, two] = [
    await fuzz(asyncLcr, { ...options, seed: 1 }),
    await fuzz(asyncLcr, { ...options, seed: 2 }),
  ];
  expect(foundIn(one).story).not.toEqual(foundIn(two).story);
});

test("it goes beyond the scope, to 100 nodes", async () => {
  const { sizes } = await fuzzed(inRounds(), [terminates()], {}, { runs: 100 });
  expect(sizes.reduce((sum, { instances }) => sum + instances, 0)).toBe(100);
  expect(sizes[0].nodes).toBe(1);
  expect(sizes.at(-1).nodes).toSatisfy((nodes) => nodes > 80 && nodes <= 100);
});

test("roots, weights, inputs and uids are drawn from all that the spec allows, and nothing else", async () => {
  const fields = {
    scope: graphs({ minNodes: 3, maxNodes: 3, uids: { from: 4, to: 8 } }),
    knows: ["isRoot", "weights", "input"],
    weights: [3, 7],
    inputs: ["a", "b"],
  };
  const start = ({ uid, isRoot, weights, input }) => ({
    isRoot,
    all: [uid, input, ...weights.map((w) => -w)],
  });
  const allowed = [4, 5, 6, 7, 8, "a", "b", -3, -7];
  const properties = [
    invariant("one root", ({ outputs }) => outputs.filter(({ isRoot }) => isRoot).length === 1),
    everyNode("nothing else", ({ output }) => output.all.every((value) => allowed.includes(value))),
    reachable("the last is the root", ({ outputs }) => outputs.at(-1).isRoot),
    ...allowed.map((value) =>
      reachable(`has ${value}`, ({ outputs }) => outputs.some((o) => o.all.includes(value))),
    ),
  ];
  expect(verdicts(await fuzzed(inRounds({ start }), properties, fields))).toEqual(
    properties.map(() => "sampled"),
  );
});

test("what only a whole scope can show is left open", async () => {
  const result = await fuzzed(counter(3), [
    reachable("9", ({ state }) => state === 9),
    falseClaim(invariant("not 9", ({ state }) => state !== 9)),
    falseClaim(invariant("not 2", ({ state }) => state !== 2)),
  ]);
  expect(verdicts(result)).toEqual(["inconclusive", "sampled", "refuted"]);
});

test.each([
  [{ runs: 0 }, /runs must be/],
  [{ nodes: 5001 }, /5,000 nodes at most/],
  [{ properties: ["other"] }, /no property "other"/],
])("%j is an error", async (options, message) => {
  expect(await fuzzed(inRounds(), [terminates()], {}, options)).toMatchObject(saying("error", message));
});

describe("a run that never ends", () => {
  const forEver = (next) => machine({ start: () => [0], next: (state) => [["on", next(state)]] });

  test("is a violation if it comes back to a state", async () => {
    const { story } = foundIn(
      await fuzzed(
        forEver((state) => (state % 3) + 1),
        [terminates()],
      ),
    );
    expect(story.steps.map(({ state }) => state)).toEqual([0, 1, 2, 3, 1]);
    expect(story.loopsTo).toBe(1);
  });

  test("leaves open what needs an end if it does not", async () => {
    const properties = [terminates(), atEnd("end", () => false), invariant("always", () => true)];
    const result = await fuzzed(
      forEver((state) => state + 1),
      properties,
      {},
      { runs: 2, maxStates: 500 },
    );
    const open = saying("inconclusive", /still going after 500 steps/);
    expect(result.properties).toMatchObject([open, open, { verdict: "sampled" }]);
  });

  test("is tried on the smallest networks if its messages multiply", async () => {
    const options = {
      automaton: endlessAnnouncement,
      properties: ["terminates"],
      nodes: 8,
      runs: 2,
      seed: 1,
    };
    const result = await fuzz(yoyo, { ...options, maxStates: 2000 });
    expect(result.verdict).toBe("violated");
    expect(foundIn(result)).toMatchObject({ nodes: 2, story: { failure: { at: "loop" } } });
  });

  test("is judged where the horizon cuts it", async () => {
    const clock = inRounds({ start: () => 0, trans: (state) => state + 1 });
    const properties = [terminates(), atEnd("4", ({ outputs }) => outputs[0] === 4)];
    expect((await fuzzed(clock, properties, { horizon: 4 })).properties).toMatchObject([
      saying("inconclusive", /at the horizon, round 4/),
      { verdict: "sampled" },
    ]);
  });
});

describe("one run", () => {
  const greeters = spec({
    name: "greeters",
    automaton: inEvents({ wake: (_, { send }) => send(0, "hello") }),
    properties: [terminates()],
  });
  const eventsUnder = async (kind, seed) => {
    const { story } = await run(greeters, { ring: "1,2,3,4,5,6", schedule: { kind, seed } });
    return story.steps.slice(1).map(({ event, actions }) => `${event} ${actions[0].node}`);
  };

  test("takes the oldest event first, or the newest", async () => {
    const wakes = [0, 1, 2, 3, 4, 5].map((node) => `wake ${node}`);
    expect((await eventsUnder("oldest-first", 1)).slice(0, 7)).toEqual([...wakes, "receive 1"]);
    expect((await eventsUnder("newest-first", 1)).slice(0, 3)).toEqual(["wake 5", "wake 4", "receive 5"]);
  });

  test.each([1, 2, 3])("with seed %i, a slow node wakes only when nothing else can happen", async (seed) => {
    // Its own wake-up and receipt are left, and its neighbour's receipt.
    expect((await eventsUnder("slow-node", seed))[9]).toMatch("wake");
  });

  test("on any network, under any schedule, elects the largest uid", async () => {
    const elects = fc.asyncProperty(
      arbitraryNetwork(rings({ maxNodes: 12 })),
      arbitrarySchedule(),
      async (network, schedule) => {
        const { verdict, story } = await run(asyncLcr, { network, schedule });
        const leaders = story.steps.flatMap(({ actions }) =>
          actions.filter(({ output }) => output?.status === "leader"),
        );
        expect(verdict).toBe("sampled");
        expect(leaders.map(({ node }) => network.uids[node])).toEqual([Math.max(...network.uids)]);
      },
    );
    await fc.assert(elects, { seed: 1, numRuns: 40 });
  });
});

test("with keepGoing, a run stops once every property has failed", async () => {
  const endless = inEvents({
    wake: (_, { send }) => send(0, 0),
    receive: (_, count, __, { send }) => send(0, count + 1),
  });
  const quiet = invariant("quiet", ({ channels }) => channels[0].messages.length === 0);
  const result = await fuzz(spec({ name: "endless", automaton: endless, properties: [quiet] }), {
    ring: "1",
    keepGoing: true,
    seed: 1,
  });
  expect(result.sizes).toMatchObject([{ instances: 1, transitions: 1 }]);
});

describe("runs that never end", () => {
  const counting = inRounds({ start: () => 0, trans: (count) => count + 1, output: (count) => count });
  const below = (limit, options) => invariant(`below ${limit}`, ({ outputs }) => outputs[0] < limit, options);

  test("are in the headline", async () => {
    const { verdict, qualifiers } = await fuzzed(counting, [below(100)], {}, { maxStates: 50, runs: 3 });
    expect([verdict, qualifiers]).toEqual([
      "sampled",
      expect.arrayContaining(["3 cut short, after 50 steps or more"]),
    ]);
  });

  test("do not shorten the runs on another property's scope", async () => {
    const properties = [below(1e9), below(2000, { scope: graphs({ maxNodes: 1 }) })];
    const result = await fuzzed(
      counting,
      properties,
      {},
      { runs: 2, maxNodes: 1, minimize: false, keepGoing: true },
    );
    expect(verdicts(result)).toEqual(["sampled", "violated"]);
  });

  test("of a simulated automaton hide no other property's failure", async () => {
    const stopping = inRounds({
      start: () => 0,
      trans: (count) => Math.min(count + 1, 2),
      output: () => 0,
    });
    const properties = [
      atEnd("ends at 3", ({ states }) => states[0] === 3),
      simulates("follows", inRounds({ start: () => 0, trans: (count) => count + 1, output: () => 0 }), {
        everyNode: () => true,
      }),
    ];
    expect(verdicts(await fuzzed(stopping, properties, {}, { keepGoing: true }))).toEqual([
      "violated",
      "inconclusive",
    ]);
  });
});

test("a failure is minimized with the inputs that it was found with", async () => {
  const automaton = inRounds({
    start: ({ input }) => input,
    trans: (input) => input,
    output: (input) => input,
  });
  const small = invariant("small", ({ outputs }) => outputs.reduce((a, b) => a + b) < 3);
  const { properties } = await fuzzed(
    automaton,
    [small],
    { knows: ["input"], inputs: [1, 9] },
    { inputs: [1], nodes: 6 },
  );
  expect(properties[0].counterexample.story.network.inputs).toEqual([1, 1, 1]);
});
