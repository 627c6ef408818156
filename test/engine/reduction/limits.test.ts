import * as r from "ringleader";
import { beforeEach, expect, test } from "vitest";
import { useBudgets } from "../../support/budgets.ts";
import { onRing, passer, waker } from "../../support/reducible.ts";
import { anything, checked, inEvents, saying, verdicts } from "../../support/specs.ts";

const SMALL = { shortestRun: 200, patience: 20, trial: 100, whileOneWaits: 400 };
beforeEach(() => useBudgets(SMALL));

/** True, but only the full search can show it. */
const hard = r.invariant("hard", ({ channels }) => channels.every(({ messages }) => messages.length <= 2));
const unfinished = r.atEnd("unfinished", ({ outputs }) => !outputs[0].done);
const whole = ({ sizes }) => sizes.filter(({ complete }) => complete).map(({ nodes }) => nodes);
const upToSix = { scope: r.rings({ maxNodes: 6 }) };

test("a property that needs a long full search is put off, and decided after the others", async () => {
  const result = await checked(waker, [hard, r.terminates()], upToSix);
  expect(result.properties).toMatchObject([
    { verdict: "holds", methods: ["full search"] },
    { verdict: "holds", methods: ["fixed histories"] },
  ]);
  expect([whole(result), whole(result.properties[0])]).toEqual(Array(2).fill([1, 2, 3, 4, 5, 6]));
});

test("one that was put off can still fail", async () => {
  const small = r.invariant("small", ({ channels, outputs }) => channels.length < 6 || !outputs[5].done);
  const result = await checked(waker, [small, r.terminates()], upToSix);
  expect(result.properties).toMatchObject([
    { verdict: "violated", counterexample: { nodes: 6, steps: 1, shortest: true } },
    { verdict: "holds" },
  ]);
});

test.each([10, 40])("a limit of %i states leaves only that property inconclusive", async (maxStates) => {
  const result = await checked(waker, [hard, r.terminates(), anything], upToSix, { maxStates });
  const covered = new RegExp(`nothing found on 1 to ${Math.floor(Math.log2(maxStates))} nodes`);
  expect(result).toMatchObject({
    verdict: "inconclusive",
    properties: [saying("inconclusive", covered), { verdict: "holds" }, { verdict: "holds" }],
  });
  expect(result.message ?? result.properties[0].message).toContain("--max-states");
  expect(whole(result)).toEqual([1, 2, 3, 4, 5, 6]);
});

test("a violation that comes first leaves it undecided, not holding", async () => {
  const small = r.invariant("small", ({ network }) => network.n < 6);
  expect((await checked(waker, [hard, small], upToSix)).properties).toMatchObject([
    saying("inconclusive", /put off; nothing found on 1 to 4 nodes/),
    { verdict: "violated" },
  ]);
});

test("a search by persistent sets that outgrows its first try is finished later", async () => {
  useBudgets({ ...SMALL, trial: 5, whileOneWaits: 20 });
  const result = await onRing(6, passer({ chooses: true }), [r.terminates()]);
  expect(result.properties).toMatchObject([{ verdict: "holds", methods: ["persistent sets"] }]);
});

test("where persistent sets do not pay, the full search is made, and only it is counted", async () => {
  useBudgets({ ...SMALL, trial: 5, whileOneWaits: 1e6 });
  const [result, full] = await Promise.all(
    [{}, { reduction: false }].map((options) =>
      onRing(4, passer({ chooses: true }), [r.terminates()], options),
    ),
  );
  expect(result.properties).toMatchObject([{ verdict: "holds", methods: ["full search"] }]);
  expect(result.sizes[0].states).toBe(full.sizes[0].states);
});

test("a node that counts for ever does not hide a failure a few steps away", async () => {
  const automaton = inEvents({
    start: () => ({ count: 0, awake: false }),
    wake(state, { uid, send }) {
      state.awake = true;
      if (uid === 1) send(1, "ball");
    },
    receive(state, message, port, { send }) {
      state.count++;
      send(port, message);
    },
  });
  const asleep = r.everyNode("asleep", ({ uid, output }) => uid < 4 || !output.awake);
  expect((await onRing(4, automaton, [asleep], { twoWay: true })).properties).toMatchObject([
    { verdict: "violated", counterexample: { steps: 1, shortest: true } },
  ]);
});

test("a false claim that fails beyond the full search leaves the others to be decided", async () => {
  const result = await onRing(12, waker, [r.falseClaim(unfinished), anything]);
  expect(verdicts(result)).toEqual(["refuted", "holds"]);
  expect(result.properties[0].counterexample).toMatchObject({ steps: 12, shortest: false });
});

test("a limit after such a failure spares what was already proved", async () => {
  const result = await onRing(12, waker, [r.falseClaim(unfinished), hard, anything], { maxStates: 100 });
  expect(verdicts(result)).toEqual(["refuted", "inconclusive", "holds"]);
});

test("a property that persistent sets can prove does not share the limit of one that they cannot", async () => {
  // A busy node has heard from the one before it, which only a search can tell.
  const heard = r.invariant("heard", ({ outputs }) => !outputs[1].busy || outputs[0].awake);
  const automaton = inEvents({
    start: () => ({ awake: false, busy: false }),
    wake(state, { uid, send }) {
      state.awake = uid <= 5;
      if (uid === 1) send(0, "call");
    },
    receive: (state) => ({ ...state, busy: true }),
  });
  const result = await onRing(12, automaton, [heard, hard], { maxStates: 1000 });
  expect(result.properties).toMatchObject([
    { verdict: "holds", methods: ["persistent sets"] },
    { verdict: "inconclusive" },
  ]);
});

test("a failure stands when the search that found it goes on to a limit", async () => {
  const silent = r.invariant("silent", ({ channels }) => channels[0].messages.length === 0);
  const result = await onRing(6, passer(), [silent, hard, anything], { maxStates: 20, keepGoing: true });
  expect(verdicts(result)).toEqual(["violated", "inconclusive", "holds"]);
});

test("a simulation whose own search is the long one is put off, not given up", async () => {
  const racing = (keepsOrder) =>
    inEvents({
      start: () => [],
      wake(_, { send }) {
        for (const port of [0, 1]) send(port, "race");
      },
      receive: (heard, _, port) => (heard.length === 0 || keepsOrder ? [...heard, port] : [0, 0]),
      output: () => null,
    });
  // Just over the plain search: both asleep, one awake, or both awake with any subset of two messages taken.
  useBudgets({ ...SMALL, patience: 1 + (1 + 2 + 4 * 4) });
  const relation = {
    everyNode: (own, other) => own.state.length === 2 || own.state.join() === other.state.join(),
  };
  const simulation = r.simulates("simulation", racing(true), relation);
  const result = await onRing(2, racing(false), [simulation, anything], { twoWay: true });
  expect(verdicts(result)).toEqual(["holds", "holds"]);
});
