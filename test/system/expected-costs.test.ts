import fc from "fast-check";
import { expect, test } from "vitest";
import { addEdge, addVertex, newProcess, ROOT } from "../../src/engine/costs/decision-process.ts";
import { expectedMessages } from "../../src/engine/costs/expected-messages.ts";
import { expectedRounds } from "../../src/engine/costs/expected-rounds.ts";
import { nodeHost } from "../../src/platform/node-host.ts";
import { sized } from "../support/size.ts";

const STATES = 4;
const STEPS = 80;

/** In each state the scheduler stops, if it may, or picks a move: a list of equally likely outcomes. */
const outcome = fc.record({ to: fc.nat(STATES - 1), sent: fc.constantFrom(0, 0, 0, 1) });
const state = fc.record({
  mayStop: fc.constantFrom(false, false, false, true),
  moves: fc.array(fc.array(outcome, { minLength: 1, maxLength: 3 }), { maxLength: 2 }),
});
const games = fc.array(state, { minLength: STATES, maxLength: STATES }).map((game) => {
  // As in a system's runs, every move can be reached.
  const reached = new Set([0]);
  for (const place of reached) for (const { to } of game[place].moves.flat()) reached.add(to);
  return game.map((each, place) => (reached.has(place) ? each : { ...each, moves: [] }));
});

function runsOf(game, host) {
  const process = newProcess(host);
  const runs = {
    process,
    states: game.map(() => addVertex(process, false)),
    messages: [],
    rounds: [],
    duties: [],
  };
  const connect = (from, to, probability, sent) => {
    addEdge(process, from, to, probability);
    runs.messages.push(sent ?? 0);
    runs.rounds.push(sent === undefined ? undefined : sent ? "active" : "silent");
    runs.duties.push(-1);
  };
  connect(ROOT, runs.states[0], 1);
  for (const [place, { mayStop, moves }] of game.entries()) {
    process.mayStop[runs.states[place]] = mayStop || moves.length === 0;
    const dice = moves.map((move) => {
      const die = addVertex(process, true);
      for (const { to, sent } of move) connect(die, runs.states[to], 1 / move.length, sent);
      return die;
    });
    for (const die of dice) connect(runs.states[place], die, 1);
  }
  return runs;
}

/** The best expected cost of the first 1, 2, ... steps, by backward induction on the state and the length of the silence. */
function byInduction(game, best, price) {
  let values = game.map(() => new Array(STEPS + 1).fill(0));
  return Array.from({ length: STEPS }, (_, step) => {
    const after = ({ to, sent }, silence) =>
      sent ? price(silence) + values[to][0] : values[to][silence + 1];
    values = game.map(({ mayStop, moves }) =>
      Array.from({ length: STEPS - step }, (_, silence) => {
        const means = moves.map(
          (move) => move.reduce((sum, each) => sum + after(each, silence), 0) / move.length,
        );
        return best(...means, ...(mayStop || moves.length === 0 ? [0] : []));
      }),
    );
    return values[0][0];
  });
}

test.each([
  ["messages", expectedMessages, () => 1],
  ["rounds", expectedRounds, (silence) => silence + 1],
])("expected %s are the limits of backward induction", (_, solve, price) => {
  const host = nodeHost();
  const seen = new Set();
  for (const game of fc.sample(games, { seed: 14, numRuns: sized(150, 500), unbiased: true })) {
    const found = solve(runsOf(game, host));
    for (const [goal, best] of Object.entries({ least: Math.min, greatest: Math.max })) {
      const values = byInduction(game, best, price);
      const [half, last] = [values[STEPS / 2 - 1], values[STEPS - 1]];
      const where = `${goal} of ${JSON.stringify(game)}`;
      expect(found[goal], where).toBeGreaterThan(last - 1e-9);
      // What is still to come is less than the second half added, unless the sums grow steadily.
      if (last - half < 0.1) expect(found[goal], where).toBeLessThan(last + (last - half) + 1e-9);
      if (last > 1.9 * half && last > 10) expect(found[goal], where).toBe(Infinity);
      seen.add(`${goal} ${found[goal] === Infinity ? "infinite" : found[goal] % 1 ? "fraction" : "whole"}`);
    }
  }
  expect(seen.size).toBe(6);
});
