import { join } from "node:path";
import { asynchronous, cluster, everyNode, invariant, machine, replay, spec, synchronous } from "ringleader";
import { expect, test } from "vitest";
import { rerun } from "../../src/check/rerun.ts";
import { nodeHost } from "../../src/platform/node-host.ts";
import { storyLines } from "../../src/report/story-text.ts";
import { buildViewModel } from "../../src/report/viewer/build-view-model.ts";
import { failureOf, wholeRun } from "../support/stories.ts";

const FIRST = { version: 0, author: "nobody" };

const writer = asynchronous({
  start: () => ({ zone: 1, copy: FIRST, asked: { call: "get" } }),
  wake(state, { send }) {
    const request = { who: 1, at: 2 };
    send(0, { yes: true, prune: false });
    send(0, { verb: "forward", ...request });
    state.asked.answer = 7;
  },
  receive() {},
  output: ({ zone }) => ({ zone, busy: false }),
});

test.each([true, false])("fields stand as the code wrote them (reduction: %s)", async (reduction) => {
  const properties = [everyNode("no answer", ({ state }) => !state.asked.answer)];
  const story = await failureOf({ automaton: writer, properties }, { ring: "1", reduction });
  const text = storyLines(story).join("\n");
  for (const value of [
    '{ zone: 1, copy: { version: 0, author: "nobody" }, asked: { call: "get" } }',
    '{ call: "get", answer: 7 }',
    "{ yes: true, prune: false }",
    '{ verb: "forward", who: 1, at: 2 }',
    "{ zone: 1, busy: false }",
  ])
    expect(text).toContain(value);
  const { messages, texts, looks } = buildViewModel(story, { title: "" });
  expect(messages.map(({ brief }) => texts[brief])).toEqual(["yes ¬prune", "forward who=1 at=2"]);
  expect(looks[0].caption).toEqual(["zone: 1", "busy: false"]);
});

test("so do a machine's, and an input's", async () => {
  const automaton = machine({ start: () => [{ turn: 0, flags: [{ up: true, by: 1 }] }], next: () => [] });
  const { steps } = await failureOf({ automaton, properties: [invariant("no", () => false)] });
  expect(JSON.stringify(steps[0].state)).toBe('{"turn":0,"flags":[{"up":true,"by":1}]}');
  const keeper = asynchronous({ start: ({ input }) => input, receive() {}, output: () => 0 });
  const run = await wholeRun(
    { automaton: keeper, knows: ["input"], inputs: [{ y: 1, x: 2 }] },
    { ring: "1" },
  );
  expect(JSON.stringify(run.steps[0].actions[0].state)).toBe('{"y":1,"x":2}');
});

const hears = { start: () => null, output: (heard) => heard };

test.each([
  ["under schedules", asynchronous({ ...hears, receive: (_, { value }) => value })],
  ["in rounds", synchronous({ ...hears, msgs: () => null, trans: (_, [lie]) => lie?.value ?? null })],
])("a lie replays with its keys in either order, %s", async (_, automaton) => {
  const definition = {
    automaton,
    scope: cluster(2),
    environment: { byzantine: 1 },
    lies: () => [{ value: 1, kind: "echo" }],
    properties: [everyNode("hears nothing", ({ output }) => output === null)],
  };
  const text = JSON.stringify(await failureOf(definition));
  expect(text).toContain('{"value":1,"kind":"echo"}');
  for (const saved of [text, text.replaceAll('{"value":1,"kind":"echo"}', '{"kind":"echo","value":1}')]) {
    const { status, differsAt } = rerun(spec({ name: "test", ...definition }), JSON.parse(saved), nodeHost());
    expect([status, differsAt]).toEqual(["fails", undefined]);
  }
});

test("so do the values that a machine's step writes", async () => {
  const automaton = machine({
    start: () => [{ lock: null }],
    actions: {
      take: {
        run(state) {
          state.lock = { owner: 1, depth: 2 };
        },
      },
    },
  });
  const { steps } = await failureOf({
    automaton,
    properties: [invariant("free", ({ state }) => !state.lock)],
  });
  expect(steps[1].wrote).toEqual(["lock = { owner: 1, depth: 2 }"]);
});

test("a counterexample to induction that was saved with sorted keys is still the same one", async () => {
  const { status, story, recorded, differsAt, otherRuns } = await replay(
    join(import.meta.dirname, "version-1/induction.json"),
  );
  expect([status, differsAt, otherRuns]).toEqual(["fails", undefined, undefined]);
  const keysIn = ({ steps }) => Object.keys(steps[0].actions[0].state).join(" ");
  expect([recorded, story].map(keysIn)).toEqual([
    "maxUid newInfo round status",
    "maxUid status round newInfo",
  ]);
});
