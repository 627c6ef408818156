import { original as before } from "immer";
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
