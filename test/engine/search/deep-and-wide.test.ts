import * as r from "ringleader";
import { expect, test } from "vitest";
import { checked, inEvents, saying } from "../../support/specs.ts";

test("a failure that lies too deep for the search is found by a random run", async () => {
  // Twelve counters to 5 have two billion states, and every run ends in the bad one.
  const automaton = inEvents({
    start: () => 0,
    wake: undefined,
    actions: { up: { when: (count) => count < 5, run: (count) => count + 1 } },
  });
  const properties = [r.invariant("not all at 5", ({ outputs }) => outputs.some((count) => count < 5))];
  const result = await checked(
    automaton,
    properties,
    { scope: r.cluster(12) },
    { maxStates: 2000, reduction: false },
  );
  expect(result.properties[0]).toMatchObject({
    verdict: "violated",
    counterexample: { steps: 60, shortest: false },
  });
});

const flips = (count) =>
  inEvents({
    start: () => 0,
    wake: (_, { choose }) => Array.from({ length: count }, () => choose([0, 1])).join(""),
  });

test("a random run needs only its own outcome of a call that has a billion", async () => {
  const spec = (property) =>
    r.spec({ name: "t", automaton: flips(30), scope: r.rings({ maxNodes: 2 }), properties: [property] });
  expect((await r.fuzz(spec(r.terminates()), { seed: 1, runs: 20, maxNodes: 5 })).verdict).toBe("sampled");
  const { properties } = await r.fuzz(
    spec(r.everyNode("p", ({ output }) => !String(output).startsWith("11"))),
    { seed: 1, exhaustive: false },
  );
  expect(properties[0].counterexample.story.steps[1].actions[0].output).toMatch(/^11[01]{28}$/);
});

test("a search takes every outcome of a call that has many", async () => {
  const { sizes } = await checked(flips(7), undefined, { scope: r.rings({ maxNodes: 1 }) });
  expect(sizes[0].states).toBe(1 + 2 ** 7);
});

/** Counts to 3,000, so that most of its states get the quick calls. */
const counting = (onLateState) =>
  r.machine({
    start: () => [{ count: 0, items: [{ mark: 0 }, { mark: 0 }] }],
    *next(state) {
      if (state.count === 2500) yield* onLateState(state);
      if (state.count < 3000) yield ["up", { ...state, count: state.count + 1 }];
    },
  });

test("a machine's write to its state is an error, however late it comes", async () => {
  const automaton = counting((state) => state.items.push({ mark: 1 }) && []);
  expect(await checked(automaton)).toMatchObject(
    saying("error", /deep-and-wide.test.ts:\d+.*writes to the state/),
  );
});

/** So large that a look at the variables that a handler captures stops before it comes to the helper. */
const model = {
  table: Array(4000).fill(0),
  helpers: { setMark: (item, mark) => Object.assign(item, { mark }) },
};

test.each([
  [
    "a write that is undone",
    function* (state) {
      state.items[0].mark = 1;
      yield ["mark", { ...state, count: 3000 }];
      state.items[0].mark = 0;
    },
  ],
  [
    "a write that a distant helper undoes",
    function* (state) {
      model.helpers.setMark(state.items[0], 1);
      yield ["mark", { ...state, count: 3000 }];
      model.helpers.setMark(state.items[0], 0);
    },
  ],
  [
    "equal parts, which are different objects",
    ({ items }) => [
      ["mark", { count: 3000, items: items.map((item) => ({ mark: Number(item === items[0]) })) }],
    ],
  ],
])("%s has the effect that it has in plain JavaScript", async (_, onLateState) => {
  const alike = r.invariant("alike", ({ state: { items } }) => items[0].mark === items[1].mark);
  const { verdict } = await checked(counting(onLateState), [alike]);
  expect(verdict).toBe("violated");
});

test("a next that gives an array has the states of its generator, and its late write is an error too", async () => {
  const listing = (onLateState) => {
    const { start, next } = counting(onLateState).handlers;
    return r.machine({ start, next: (state) => [...next(state)] });
  };
  const marking = ({ items, ...rest }) =>
    items.map((item, i) => ["mark", { ...rest, items: items.with(i, { ...item, mark: 1 }) }]);
  // From 2,500 to 3,000, each of the two items may be marked.
  expect((await checked(listing(marking))).sizes[0].states).toBe(2500 + 4 * 501);
  expect(await checked(listing((state) => state.items.push({ mark: 1 }) && []))).toMatchObject(
    saying("error", /writes to the state/),
  );
});

test("steps that a generator returns are an error, and not left out", async () => {
  const returning = (last) =>
    r.machine({
      start: () => [0],
      *next(count) {
        if (count === 2500) return last;
        yield ["up", count + 1];
      },
    });
  expect(await checked(returning([["down", 0]]))).toMatchObject(saying("error", /in next: .*Use yield/));
  expect((await checked(returning([]))).verdict).toBe("holds");
});
