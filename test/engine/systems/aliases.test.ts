import { asynchronous, everyNodeAtEnd } from "ringleader";
import { expect, test } from "vitest";
import { checked } from "../../support/specs.ts";

test("an action sees the aliases in its state", async () => {
  const automaton = asynchronous({
    start: () => ({ lists: Array(2).fill([]) }),
    actions: { add: { when: (s) => s.lists[0].length === 0, run: (s) => void s.lists[0].push(1) } },
    receive() {},
    output: () => null,
  });
  const result = await checked(automaton, [
    everyNodeAtEnd("both", ({ state }) => state.lists[1].length === 1),
  ]);
  expect(result.verdict).toBe("holds");
});
