import { original as before, current } from "immer";
import { everyNodeAtEnd } from "ringleader";
import { expect, test } from "vitest";
import { checked, inRounds } from "../support/specs.ts";

test("code that uses immer under another name gets a draft", async () => {
  const earlier = before;
  const automaton = inRounds({
    start: () => ({ now: 0, was: 0 }),
    trans(s) {
      if (s.now > 0) return;
      s.now = 1;
      s.was = earlier(s).now - 1;
    },
  });
  const result = await checked(automaton, [everyNodeAtEnd("saw", ({ state }) => state.was === -1)]);
  expect(result.verdict).toBe("holds");
});

test("and does so where its state has aliases", async () => {
  const automaton = inRounds({
    start: () => ({ now: 0, was: 0, lists: Array(2).fill([]) }),
    trans(s) {
      if (s.now > 0) return;
      s.now = s.lists[0].push(1);
      s.was = before(s).now - current(s).lists[1].length;
    },
  });
  const result = await checked(automaton, [everyNodeAtEnd("saw", ({ state }) => state.was === -1)]);
  expect(result.verdict).toBe("holds");
});
