import { current, produce } from "immer";
import { atEnd, everyNodeAtEnd, machine, reachable, rings, terminates } from "ringleader";
import { describe, expect, test } from "vitest";
import { checked, counter, inEvents, inRounds, saying, verdicts } from "../support/specs.ts";

const fail = () => {
  throw new Error("oops");
};
const quietly = (action) => {
  try {
    action();
  } catch {}
};

describe("a handler that throws is a violation, with the run that led there", () => {
  test.each([
    ["start", inRounds({ start: fail }), 0],
    ["output", inRounds({ output: fail }), 0],
    ["msgs", inRounds({ msgs: fail }), 1],
    ["trans", inRounds({ start: () => 0, trans: (count) => (count < 2 ? count + 1 : fail()) }), 3],
    ["wake", inEvents({ wake: fail }), 1],
    ["receive", inEvents({ wake: (_, { send }) => send(0, 1), receive: fail }), 2],
    ["next", machine({ start: () => [0], next: fail }), 1],
  ])("%s", async (_, automaton, steps) => {
    const result = await checked(automaton);
    expect(verdicts(result)).toEqual(["inconclusive", "violated"]);
    expect(result.properties[1].counterexample).toMatchObject({
      steps,
      story: { failure: { detail: expect.stringContaining("oops") } },
    });
  });

  test("whatever it throws", async () => {
    for (const thrown of [undefined, null, "text", Object.create(null)]) {
      expect(
        (
          await checked(
            inEvents({
              wake() {
                throw thrown;
              },
            }),
          )
        ).verdict,
      ).toBe("violated");
    }
  });
});

describe("a send on a port that the node lacks is a violation, with the run that led there", () => {
  test.each([
    ["port 1, but the node has 1 out-port", (send) => send(1, "x")],
    ["port -1", (send) => send(-1, "x")],
    ['port "0"', (send) => send("0", "x")],
    ["port null", (send) => quietly(() => send(null, "x"))],
  ])("%s", async (detail, misuse) => {
    const automaton = inEvents({
      wake: (_, { send }) => send(0, 1),
      receive: (_, __, ___, { send }) => misuse(send),
    });
    expect((await checked(automaton)).properties[1]).toMatchObject({
      name: "no handler throws",
      verdict: "violated",
      counterexample: { steps: 2, story: { failure: { detail: expect.stringContaining(detail) } } },
    });
  });
});

describe("a broken rule of the model is an error", () => {
  test.each([
    ["send in start", inEvents({ start: ({ send }) => send(0, 1) }), /only in wake and receive/],
    ["send in trans", inRounds({ trans: (_, __, { send }) => send(0, 1) }), /only in wake and receive/],
    ["choose in msgs", inRounds({ msgs: (_, __, { choose }) => choose([1]) }), /choose\(\) works only/],
    ["choose in output", inRounds({ output: (_, { choose }) => choose([1]) }), /choose\(\) works only/],
    ["choose from nothing", inRounds({ start: ({ choose }) => choose([]) }), /at least one option/],
    [
      "a write in msgs",
      inRounds({
        msgs(state) {
          state.sent = true;
        },
      }),
      /in msgs.*writes to the state/,
    ],
    [
      "a shift in msgs",
      inRounds({ start: () => [[1]], msgs: ([queue]) => queue.shift() }),
      /writes to the state/,
    ],
    [
      "a write to a Set in output",
      inRounds({ start: () => new Set(), output: (set) => set.add(1) }),
      /in output.*writes to the state/,
    ],
    [
      "a function in a state",
      inEvents({
        wake(state) {
          state.a = [{ b: fail }];
        },
      }),
      /state\.a\[0\]\.b is a function/,
    ],
    [
      "a cycle in a state",
      inEvents({
        wake(state) {
          state.self = state;
        },
      }),
      /state\.self is a cycle/,
    ],
    [
      "an instance in a message",
      inRounds({ msgs: () => ({ why: new Error() }) }),
      /message\.why is an instance of Error/,
    ],
    [
      "a function in a message, caught",
      inEvents({ wake: (_, { send }) => quietly(() => send(0, [fail])) }),
      /message\[0\] is a function/,
    ],
    [
      "a promise in an output",
      inRounds({ output: () => ({ later: Promise.resolve() }) }),
      /output\.later is a promise/,
    ],
    ["an async handler", inEvents({ async wake() {} }), /cannot be async/],
    ["an async handler that throws", inEvents({ wake: async () => fail() }), /cannot be async/],
    ["an async start that throws", inRounds({ start: async () => fail() }), /cannot be async/],
    ["a machine with no start", machine({ start: () => [], next: () => [] }), /no start state/],
    ["a machine with no labels", machine({ start: () => [0], next: () => [1] }), /\[label, state\] pairs/],
    [
      "a machine that writes",
      machine({ start: () => [[]], next: (list) => [["push", list.push(1)]] }),
      /writes to the state/,
    ],
  ])("%s", async (_, automaton, message) => {
    const result = await checked(automaton);
    expect(result).toMatchObject(saying("error", message));
    expect(verdicts(result)).toEqual(["error"]);
  });
});

describe("immer's traps", () => {
  const waking = (wake) => inEvents({ start: () => ({ x: 0, list: [], seen: new Set() }), wake });

  test.each([
    ["an assignment's value", (state) => (state.x = 1)],
    ["the value of one that changes nothing", (state) => (state.x = 0)],
    ["push's value", (state) => state.list.push(1)],
    ["add's value", (state) => state.seen.add(1)],
    [
      "an edit and a new state",
      (state) => {
        state.x = 1;
        return { ...state };
      },
    ],
  ])("returning %s is explained", async (_, wake) => {
    expect(await checked(waking(wake))).toMatchObject(saying("error", /Edit the state or return a new one/));
  });

  test.each([
    ["an edit that returns the draft", (state) => Object.assign(state, { x: 1 })],
    ["a spread", (state) => ({ ...state, x: 1 })],
    ["structuredClone of the draft", (state) => Object.assign(structuredClone(state), { x: 1 })],
    ["structuredClone around the draft", (state) => ({ ...structuredClone({ state }).state, x: 1 })],
    ["current", (state) => ({ ...current(state), x: 1 })],
    [
      "produce",
      (state) =>
        produce(state, (draft) => {
          draft.x = 1;
        }),
    ],
    [
      "finding an object just pushed",
      (state) => {
        const item = {};
        state.list.push(item);
        state.x = state.list.indexOf(item) + 1;
      },
    ],
  ])("%s works", async (_, wake) => {
    const done = everyNodeAtEnd("done", ({ state }) => state.x === 1 && state.seen instanceof Set);
    expect(await checked(waking(wake), [done])).toMatchObject({ verdict: "holds" });
  });
});

describe("a machine", () => {
  test("with no scope runs once", async () => {
    const result = await checked(counter(4), [atEnd("four", ({ state }) => state === 4), terminates()]);
    expect(result).toMatchObject({ verdict: "holds", sizes: [{ instances: 1, states: 5, transitions: 4 }] });
  });

  test("may have several starts, yield its steps and read its network", async () => {
    const automaton = machine({
      start: ({ uids }) => uids,
      *next(uid, { uids, neighbour }) {
        yield ["pass", uids[neighbour(uids.indexOf(uid), 0)]];
      },
    });
    const result = await checked(automaton, [reachable("3", ({ state }) => state === 3)], {
      scope: rings({ maxNodes: 3 }),
    });
    expect(result.verdict).toBe("holds");
    expect(result.sizes[2]).toMatchObject({ instances: 2, states: 6, transitions: 6 });
  });
});
