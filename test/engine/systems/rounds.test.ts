import {
  atEnd,
  costs,
  everyNode,
  everyNodeAtEnd,
  invariant,
  maxMessages,
  reachable,
  rings,
  spec,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, checked, inRounds, saying, verdicts } from "../../support/specs.ts";

const ALONE = { scope: rings({ maxNodes: 1 }) };
const countsTo = (last) => inRounds({ start: () => 0, trans: (count) => Math.min(count + 1, last) });
const sendsOnce = (message) =>
  inRounds({
    start: () => ({ first: true }),
    msgs: ({ first }) => (first ? message : null),
    trans: (state, inbox) => (state.first ? { first: false, inbox } : state),
  });

test.each([
  [0, 0],
  [false, false],
  ["", ""],
  [null, null],
  [undefined, null],
])("what msgs gives as %j arrives as %j", async (sent, received) => {
  const arrives = everyNodeAtEnd("arrives", ({ state }) => state.inbox[0] === received);
  expect(verdicts(await checked(sendsOnce(sent), [arrives]))).toEqual(["holds"]);
});

test("every message is read from the old states", async () => {
  const shifts = inRounds({
    start: ({ uid }) => ({ value: uid, moved: false }),
    msgs: ({ value, moved }) => (moved ? null : value),
    trans: (state, [seen]) => (state.moved ? state : { value: seen, moved: true }),
  });
  const oneHop = atEnd("one hop", ({ states }) => states.map(({ value }) => value).join() === "2,3,1");
  expect(verdicts(await checked(shifts, [oneHop], {}, { ring: "3,1,2" }))).toEqual(["holds"]);
});

test("silent rounds that change state go on, and the idle round is no transition", async () => {
  const result = await checked(countsTo(5), [terminates(), atEnd("5", ({ round }) => round === 5)], ALONE);
  expect(result).toMatchObject({ verdict: "holds", sizes: [{ states: 6, transitions: 5 }] });
});

test("a round that sends but changes nothing is a loop, and the round number is no part of a state", async () => {
  const chatter = inRounds({ msgs: () => "hello" });
  expect((await checked(chatter, [anything], ALONE)).sizes).toMatchObject([{ states: 1, transitions: 1 }]);
  expect((await checked(chatter, [terminates()])).properties).toMatchObject([
    { verdict: "violated", counterexample: { nodes: 1, steps: 1 } },
  ]);
});

test("a property that reads the round is judged in every round, though the states repeat", async () => {
  const blinker = inRounds({ start: () => 0, trans: (bit) => 1 - bit });
  const early = [invariant("network", ({ round }) => round < 9), everyNode("node", ({ round }) => round < 7)];
  const { properties } = await checked(blinker, early, ALONE, { keepGoing: true });
  expect(properties.map(({ counterexample }) => counterexample?.steps)).toEqual([9, 7]);
});

test("a state that is a bare boolean can be replaced", async () => {
  const result = await checked(inRounds({ start: () => false, trans: () => true }), [
    everyNodeAtEnd("set", ({ state }) => state),
  ]);
  expect(result.verdict).toBe("holds");
});

test("choose tries each option, in start and in trans, at each node", async () => {
  const chooser = inRounds({
    start: ({ choose }) => [choose([0, 1])],
    trans(picks, _, { choose }) {
      if (picks.length === 1) picks.push(choose(["a", "b", "c"]));
    },
  });
  const result = await checked(
    chooser,
    [reachable("mixed", ({ states }) => states.join() === "1,c,0,b")],
    {},
    { nodes: 2 },
  );
  // 2² starts, each with 3² successors.
  expect(result).toMatchObject({ verdict: "holds", sizes: [{ states: 4 + 36, transitions: 36 }] });
});

describe("a horizon", () => {
  const cut = { horizon: ({ n }) => 3 * n };

  test("cuts a run: atEnd is judged there, invariants hold through it, terminates is open", async () => {
    const properties = [
      everyNodeAtEnd("at the cut", ({ state, network }) => state === 3 * network.n),
      everyNode("so far", ({ state }) => state <= 6),
      terminates(),
    ];
    const result = await checked(countsTo(Infinity), properties, cut);
    expect(verdicts(result)).toEqual(["holds", "holds", "inconclusive"]);
    expect(result).toMatchObject({ verdict: "inconclusive", horizon: { min: 3, max: 6 } });
  });

  test.each([
    ["atEnd", atEnd("never", () => false)],
    ["an invariant", everyNode("below 3", ({ state }) => state < 3)],
  ])("lets %s fail in its very round", async (_, property) => {
    const { properties } = await checked(countsTo(Infinity), [property], cut);
    expect(properties).toMatchObject([{ verdict: "violated", counterexample: { nodes: 1, steps: 3 } }]);
  });

  test("does not cut a run that ends in that round", async () => {
    const result = await checked(countsTo(3), [terminates()], cut);
    expect([result.verdict, result.horizon]).toEqual(["holds", undefined]);
  });

  test("keeps a state beyond it from counting as reached", async () => {
    const result = await checked(
      countsTo(Infinity),
      [reachable("later", ({ states }) => states[0] === 7)],
      cut,
    );
    expect(result.verdict).toBe("inconclusive");
  });

  test.each([Number.NaN, undefined, -1])("of %s is an error", async (rounds) => {
    expect(await checked(countsTo(9), [anything], { horizon: () => rounds })).toMatchObject(
      saying("error", /horizon must be a number/),
    );
  });
});

test("a message bound convicts a run whose state grows for ever", async () => {
  const grower = inRounds({
    start: () => [],
    msgs: () => 1,
    trans(list) {
      list.push(0);
    },
  });
  const { properties } = await checked(grower, [maxMessages("ten", 10)]);
  expect(properties).toMatchObject([{ verdict: "violated", counterexample: { nodes: 1, steps: 11 } }]);
});

test("costs count the last round that sent a message or changed an output", async () => {
  const automaton = inRounds({
    start: () => 0,
    msgs: (count) => (count < 2 ? "hello" : null),
    trans: (count) => Math.min(count + 1, 9),
    output: (count) => count >= 4,
  });
  const { sizes } = await costs(spec({ name: "late", automaton, properties: [], ...ALONE }));
  expect(sizes).toMatchObject([{ messages: { max: 2 }, rounds: { max: 4 } }]);
});
