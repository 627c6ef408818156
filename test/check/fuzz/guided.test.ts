import {
  asynchronous,
  cluster,
  eventually,
  fuzz,
  invariant,
  machine,
  rings,
  spec,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";

const CODE = [2, 0, 3, 1, 1, 2, 0, 3, 3, 1];
const DIGITS = [0, 1, 2, 3];
const JAMMED = -1;

// One wrong digit jams the lock for good, so a blind run opens it once in a million times.
const turn = (right, digit) => (right !== JAMMED && CODE[right] === digit ? right + 1 : JAMMED);
const isWorking = (right) => right !== JAMMED && right < CODE.length;

/** Node 1 sends a digit whenever the last has been taken, and node 2 is the lock. Messages carry their turn. */
const lock = asynchronous({
  start: () => 0,
  wake(_, { uid, choose, sendTo }) {
    if (uid === 1) sendTo(2, [0, choose(DIGITS)]);
  },
  receive(right, [place, digit], _, { uid, choose, sendTo }) {
    if (place !== right) return right;
    const next = uid === 1 ? right + 1 : turn(right, digit);
    if (isWorking(next)) sendTo(3 - uid, uid === 1 ? [next, choose(DIGITS)] : [place, 0]);
    return next;
  },
  output: (right) => right,
});
const shut = invariant("shut", ({ outputs }) => outputs[1] !== CODE.length);
const locked = spec({ name: "lock", automaton: lock, scope: cluster(2), properties: [shut] });

const asMachine = (automaton) =>
  spec({
    name: "lock",
    automaton,
    properties: [invariant("shut", ({ state }) => state.right < CODE.length)],
  });
const start = () => [{ right: 0 }];
const listing = machine({
  start,
  next: ({ right }) => (isWorking(right) ? DIGITS.map((d) => [`${d}`, { right: turn(right, d) }]) : []),
});
const press = {
  each: DIGITS,
  when: ({ right }) => isWorking(right),
  run(state, digit) {
    state.right = turn(state.right, digit);
  },
};

describe("by default, fuzz opens a lock of ten digits", () => {
  test.each([
    ["over FIFO channels", locked, {}, 21],
    ["over unordered channels", locked, { unordered: true }, 21],
    ["over an unreliable network", locked, { unreliable: true }, 21],
    ["that is a machine", asMachine(listing), {}, 10],
    ["that is a machine with actions", asMachine(machine({ start, actions: { press } })), {}, 10],
  ])("%s", async (_, target, environment, steps) => {
    const { properties, message } = await fuzz(target, { seed: 1, environment });
    expect(properties, message).toMatchObject([{ verdict: "violated", counterexample: { steps } }]);
  });
});

test("by default, fuzz finds a loop that only the whole code goes round", async () => {
  const dial = machine({
    start,
    next: ({ right }) =>
      isWorking(right) ? DIGITS.map((d) => [`${d}`, { right: turn(right, d) % CODE.length }]) : [],
  });
  const properties = [eventually("it jams", ({ state }) => state.right === JAMMED)];
  const result = await fuzz(spec({ name: "dial", automaton: dial, properties }), { seed: 1 });
  expect(result.properties).toMatchObject([{ verdict: "violated", counterexample: { steps: 10 } }]);
  expect(result.sizes[0].instances).toBe(100);
});

test("a seed gives the same guided runs, whatever the number of workers", async () => {
  const sizes = async (seed, workers) => (await fuzz(locked, { seed, workers, minimize: false })).sizes;
  expect(await sizes(1, 1)).toEqual(await sizes(1, 2));
  expect(await sizes(1, 1)).not.toEqual(await sizes(2, 1));
});

test("runs counts the guided runs too, and the headline says how many they are", async () => {
  const ending = { ...locked, properties: [terminates()] };
  const { verdict, qualifiers, sizes } = await fuzz(ending, { seed: 1, runs: 150 });
  expect([verdict, sizes[0].instances]).toEqual(["sampled", 150]);
  const steps = `${sizes[0].transitions.toLocaleString("en-US")} steps`;
  expect(qualifiers).toEqual(["150 runs", "50 of them guided", steps]);
  expect((await fuzz(ending, { seed: 1, runs: 100 })).qualifiers).toEqual(["100 runs"]);
});

test("runs on networks that vary are not guided", async () => {
  const idle = asynchronous({ start: () => 0, receive() {}, output: () => 0 });
  const varied = spec({ name: "idle", automaton: idle, scope: rings({ maxNodes: 2 }), properties: [] });
  expect((await fuzz(varied, { seed: 1, runs: 120, maxNodes: 2 })).qualifiers).toEqual(["120 runs"]);
});
