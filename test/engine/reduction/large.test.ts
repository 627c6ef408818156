import { everyNodeAtEnd, invariant, terminates } from "ringleader";
import { expect, test } from "vitest";
import { resultLines } from "../../../src/report/result-text.ts";
import { onRing, passer } from "../../support/reducible.ts";
import { inEvents } from "../../support/specs.ts";

// With the real budgets, on rings that have over 2^40 states.

test("a ring far beyond the full search is covered, and the report says how", async () => {
  const done = everyNodeAtEnd("done", ({ state }) => state.taken === 2);
  const hard = invariant("hard", ({ channels }) => channels[0].messages.length <= 2);
  const result = await onRing(40, passer(), [done, terminates(), hard], { maxStates: 2000 });
  expect(result.properties.map(({ verdict }) => verdict)).toEqual(["holds", "holds", "inconclusive"]);
  expect(resultLines(result, false).join("\n")).toContain(
    'Searched by fixed histories; for "hard", by full search.',
  );
});

test("a failure too deep for the full search gets a minimized story that says so", async () => {
  const relay = inEvents({
    start: () => ({ heard: false }),
    wake: (_, { uid, send }) => void (uid === 1 && send(0, "news")),
    receive(_, news, __, { uid, send }) {
      if (uid > 1) send(0, news);
      return { heard: true };
    },
  });
  const local = invariant("local", ({ outputs }) => !outputs[5].heard);
  const result = await onRing(40, relay, [local]);
  // Six nodes wake, and the news takes five hops.
  expect(result.properties).toMatchObject([
    { verdict: "violated", counterexample: { nodes: 40, steps: 11, shortest: false, minimality: "local" } },
  ]);
  expect(resultLines(result, false).join("\n")).toContain(
    "so this one was minimized. A shorter run may exist.",
  );
});
