import { everyNode, everyNodeAtEnd, invariant, rings } from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, checked, inEvents, inRounds, verdicts } from "../../support/specs.ts";

describe("states", () => {
  test.each([
    ["inside a Set", new Set([1]), new Set([2])],
    ["inside a Map", new Map([[1, { a: 1 }]]), new Map([[1, { a: 2 }]])],
    ["by a Set's order", new Set([1, 2]), new Set([2, 1])],
    ["by NaN against null", null, Number.NaN],
    ["by Infinity against null", null, Infinity],
    ["by undefined against null", null, undefined],
    ["by a bigint against a number", 1, 1n],
  ])("that differ only %s are two", async (_, a, b) => {
    const automaton = inEvents({
      wake(state, { choose }) {
        state.value = choose([a, b]);
      },
    });
    expect((await checked(automaton, [anything], {}, { nodes: 1 })).sizes).toMatchObject([{ states: 3 }]);
  });

  test.each([
    ["one", (own) => own.a + Object.keys(own).length, 3],
    ["two if the code can tell", (own) => Object.keys(own)[0], 5],
  ])("that differ only in the order of keys are %s", async (_, read, states) => {
    const automaton = inEvents({
      wake(state, { choose, send }) {
        state.own = choose([
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ]);
        send(0, state.own);
      },
      receive: ({ own }, message) => ({ seen: [own, message].map(read) }),
    });
    const same = everyNodeAtEnd("same", ({ state: { seen } }) => seen[0] === seen[1]);
    const result = await checked(automaton, [same], { scope: rings({ maxNodes: 1 }) });
    expect(result).toMatchObject({ verdict: "holds", sizes: [{ states }] });
  });

  test("cannot be changed by a property", async () => {
    const automaton = inRounds({ start: () => [2, 1] });
    const properties = [
      invariant("sorts", ({ states }) => states[0].sort().length > 0),
      everyNode("sorted", ({ state }) => state[0] === 1),
    ];
    expect(verdicts(await checked(automaton, properties, {}, { keepGoing: true }))).toEqual([
      "error",
      "violated",
    ]);
  });
});
