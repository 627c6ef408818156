import { almostSurely, check, costs, fuzz, machine, rings, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import oneCoin from "../../../examples/ben-or/one-coin.ts";
import benOr from "../../../examples/ben-or/spec.ts";
import herman from "../../../examples/herman/spec.ts";
import { foundIn } from "../../support/saved.ts";
import { checked, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";

const BITS = [0, 1];
const won = (view) => ("state" in view ? [view.state] : view.outputs).includes("won");
const ring = (nodes) => rings({ minNodes: nodes, maxNodes: nodes });
const judged = async (automaton, fields = {}, predicate = won) =>
  (await checked(automaton, [almostSurely("wins", predicate)], { scope: ring(1), ...fields })).properties[0];
const sizesOf = async (automaton, fields) =>
  (await costs(spec({ name: "test", automaton, properties: [], scope: ring(1), until: won, ...fields })))
    .sizes;
const between = (least, greatest) => ({ least: { max: least }, greatest: { max: greatest } });

/** A node that plays again and again, in rounds, under schedules and as a machine, until a game comes out true. */
const playing = (game) => {
  const run = (state, node) => (state === "won" || game(node) ? "won" : "playing");
  return [
    inRounds({ start: () => "playing", msgs: () => "hello", trans: (state, _, node) => run(state, node) }),
    inEvents({ start: () => "playing", actions: { play: { run } } }),
    machine({ start: () => ["playing"], actions: { play: { run: (state, _, tools) => run(state, tools) } } }),
  ];
};

describe("what the adversary knows", () => {
  test.each([
    ["not a flip that follows its choice", ({ flip, choose }) => choose(BITS) !== flip(BITS), "holds"],
    ["a flip that came earlier in the call", ({ flip, choose }) => flip(BITS) !== choose(BITS), "violated"],
    ["not the last of many outcomes", ({ flip }) => flip([...Array(100).keys()]) === 99, "holds"],
  ])("%s", async (_, game, verdict) => {
    for (const automaton of playing(game)) expect((await judged(automaton)).verdict).toBe(verdict);
  });

  // Each node shows a bit in each round. Node `flipper` flips for its own, and the adversary tries to match it.
  const pennies = (flipper, guess) =>
    inRounds({
      start: () => 0,
      msgs: () => "hello",
      trans: (_, __, node) => (node.uid === flipper ? node.flip(BITS) : guess(node)),
    });
  const differ = ({ outputs: [a, b] }) => a !== b;

  test.each([1, 2])("not the flip of node %i in the same round", async (flipper) => {
    for (const guess of [({ choose }) => choose(BITS), ({ flip, choose }) => flip(BITS) ^ choose(BITS)]) {
      const automaton = pennies(flipper, guess);
      const game = spec({
        name: "pennies",
        automaton,
        until: differ,
        properties: [almostSurely("differ", differ)],
      });
      expect((await check(game, { graph: "1-2" })).verdict).toBe("holds");
      const [{ expected }] = (await costs(game, { graph: "1-2" })).sizes;
      expect(expected.rounds).toMatchObject(between(2, 2));
    }
  });

  test("its own node's flip, though another flips in the same round", async () => {
    const [automaton] = playing(({ flip, choose }) => flip(BITS) !== choose(BITS));
    expect((await judged(automaton, { scope: ring(2) })).verdict).toBe("violated");
  });

  test("an earlier step's flip, and the loop answers both of its outcomes", async () => {
    const automaton = inRounds({
      start: () => "ready",
      trans(state, _, { flip, choose }) {
        if (state === "ready") return flip(BITS, "the coin");
        return state !== "won" && choose(BITS) === state ? "ready" : "won";
      },
    });
    const { story } = (await judged(automaton)).counterexample;
    const draws = story.steps
      .slice(story.loopsTo + 1)
      .map(({ actions: [{ chose, flipped }] }) => [chose, flipped]);
    expect(draws).toEqual([
      [["0 for the coin"], [0]],
      [["0"], undefined],
      [["1 for the coin"], [0]],
      [["1"], undefined],
    ]);
    expect(story.failure.detail).toMatch(/a set of 3 states. The loop shows how, and leaves out no outcome/);
  });
});

describe("almostSurely", () => {
  const tossing = (how) =>
    inEvents({
      start: () => 0,
      actions: {
        pace: { when: (state) => state !== "won", run: (state) => 1 - state },
        toss: { ...how, when: (state) => state === 0, run: (_, { flip }) => flip([0, "won"]) },
      },
    });

  test("counts on just the steps that fairness owes", async () => {
    expect((await judged(tossing({ fair: "strong" }))).verdict).toBe("holds");
    expect((await judged(tossing({ fair: "weak" }))).verdict).toBe("violated");
  });

  test("fails if a run may stop, however unlikely that is", async () => {
    const automaton = inRounds({
      start: () => 0,
      trans: (state, _, { flip }) => (state === 0 ? flip([0, "won", "won", "stuck"]) : state),
    });
    expect((await judged(automaton)).counterexample.story.failure.at).toBe("end");
    const [, crashing] = playing(({ flip }) => flip([false, true]));
    expect((await judged(crashing, { environment: { crashes: 1 } })).verdict).toBe("violated");
  });

  test("is left open by within, a horizon or an exception", async () => {
    const counting = (last) =>
      inRounds({
        start: () => 0,
        trans: (count, _, { flip }) =>
          count === "won" ? count : count < 9 ? flip([count + 1, "won"]) : last(),
      });
    const automaton = counting(() => 9);
    const within = ({ states }) => !(states[0] > 3);
    expect(await judged(automaton, { within })).toMatchObject(saying("inconclusive", /within cuts/));
    expect(await judged(automaton, { horizon: 3 })).toMatchObject(saying("inconclusive", /horizon/));
    expect((await judged(counting(() => null.x))).verdict).toBe("inconclusive");
  });

  test("holds of a long random walk", async () => {
    const automaton = inRounds({
      start: () => 0,
      trans: (at, _, { flip }) => (at === "won" || at === 500 ? "won" : flip([Math.max(at - 1, 0), at + 1])),
    });
    expect((await judged(automaton)).verdict).toBe("holds");
  });

  test("random runs leave it open", async () => {
    const { properties } = await fuzz(benOr, { runs: 2, seed: 1, properties: ["all decide"] });
    expect(properties).toMatchObject([saying("inconclusive", /single runs cannot tell/)]);
  });
});

describe("until", () => {
  test("counts silent rounds, and nothing after the first state in which it is true", async () => {
    const automaton = inRounds({ start: () => 0, trans: (count) => count + 1, output: () => null });
    const [size] = await sizesOf(automaton, { until: ({ states }) => states[0] === 4 });
    expect(size).toMatchObject({ rounds: { max: 4 }, messages: { max: 0 } });
  });

  test("stops the count of messages under schedules", async () => {
    const automaton = inEvents({
      start: () => 0,
      wake: (_, { send }) => send(0, "token"),
      receive(count, token, _, { send }) {
        send(0, token);
        return count + 1;
      },
    });
    const [size] = await sizesOf(automaton, { until: ({ states }) => states[0] === 3 });
    expect(size.messages.max).toBe(4);
  });

  test("must give true or false", async () => {
    const result = await costs({ ...herman, until: () => 1 });
    expect(result).toMatchObject(saying("error", /until returns .*1, not true or false/));
  });
});

test("a machine's expected steps are those of its flips", async () => {
  const [, , automaton] = playing(({ flip, choose }) => flip(choose([BITS, [0, 0, 1]])) === 1);
  expect((await sizesOf(automaton))[0].expected.rounds).toMatchObject(between(2, 3));
});

test("choose is a coin in costs, unless the automaton flips on some instance", async () => {
  // A win comes one time in two if the choice is a coin. The adversary can have it at once, or never.
  const [automaton] = playing(({ n, flip, choose }) => (n === 1 ? choose([true, false]) : flip([true])));
  const roundsOn = async (maxNodes) =>
    (await sizesOf(automaton, { knows: ["n"], scope: rings({ maxNodes }) }))[0].expected.rounds;
  expect(await roundsOn(1)).toMatchObject(between(2, 2));
  expect(await roundsOn(2)).toMatchObject(between(1, null));
});

describe("the examples", () => {
  test("Herman's ring takes 4/3 and 3.2 rounds from its worst start, which has three tokens", async () => {
    expect((await check(herman)).verdict).toBe("holds");
    const { sizes } = await costs(herman);
    expect(sizes[0].expected.rounds.greatest.max).toBeCloseTo(4 / 3, 8);
    expect(sizes[2].expected.rounds.greatest).toMatchObject({
      max: 3.2,
      worst: "ring 1,2,3,4,5, inputs 0,0,0,1,1",
    });
  });

  // From mixed values all agree with probability 1/4 at worst. Each try takes two rounds, and so does deciding.
  test("Ben-Or decides in 10 expected rounds at worst, and not with one coin", async () => {
    expect(verdicts(await check(benOr))).toEqual(["holds", "holds", "refuted"]);
    expect((await costs(benOr)).sizes[0].expected.rounds).toMatchObject(between(4, 10));
    expect(foundIn(await check(oneCoin))).toMatchObject({
      property: "all decide",
      story: { failure: { at: "loop" } },
    });
  });
});
