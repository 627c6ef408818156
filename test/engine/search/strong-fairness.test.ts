import { join } from "node:path";
import { check, costs, eventually, replay, spec } from "ringleader";
import { expect, test } from "vitest";
import { replaySummary } from "../../../src/apps/commands/replay.ts";
import { checked, inEvents, verdicts } from "../../support/specs.ts";
import { partialPartition } from "./cases/partial-partition.ts";
import starvedTimer from "./cases/starved-timer.ts";

test.for([
  [{ resigns: false }, "violated"],
  [{ resigns: true }, "holds"],
  [{ resigns: true, fair: "weak" }, "violated"],
])("a partial partition with %o is %s", async ([variant, verdict]) => {
  expect(verdicts(await check(partialPartition(variant), { keepGoing: true }))).toEqual(["holds", verdict]);
});

/** A light blinks until `finish`, which is enabled only while it is on and sends one message. */
const blinker = (fair, blink = (light) => 1 - light) =>
  inEvents({
    start: () => 0,
    actions: {
      blink: { when: (light) => light < 2, run: blink },
      finish: { fair, when: (light) => light === 1, run: (_, { send }) => send(0, "done") ?? 2 },
    },
  });

test.for([
  ["strong", "holds", 1],
  ["weak", "violated", 0],
  [undefined, "violated", 0],
])("an action that is enabled again and again, with fair: %s", async ([fair, verdict, least]) => {
  const finishes = eventually("finishes", ({ states }) => states[0] === 2);
  expect((await checked(blinker(fair), [finishes], {}, { ring: "1" })).verdict).toBe(verdict);
  const automaton = blinker(fair, (_, { choose }) => choose([0, 1]));
  const { sizes } = await costs(spec({ name: "test", automaton, properties: [] }), { ring: "1" });
  expect(sizes[0].expected.messages.least.min).toBe(least);
});

test.for([
  [{ fair: "very" }, /fair must be "strong" or "weak", in the action "go"/],
  [{ fair: "weak", optional: true }, /"go" is optional, so it cannot also be fair/],
])("an action with %o is refused", ([flags, message]) => {
  expect(() => inEvents({ actions: { go: { ...flags, run() {} } } })).toThrow(message);
});

test("a loop saved by version 0.1.0 that starves a whenIdle action is no longer fair", async () => {
  const result = await replay(join(import.meta.dirname, "cases/starved-timer.json"), { spec: starvedTimer });
  expect(result.status).toBe("fixed");
  expect(replaySummary(result)).toContain(
    "The recorded loop is not fair: it starves node 1's action timeout, which strong fairness forbids.",
  );
});
