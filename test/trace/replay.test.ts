import { readFileSync } from "node:fs";
import { minimize, replay } from "ringleader";
import { expect, test } from "vitest";
import { edit, enterFolder, foundIn } from "../support/saved.ts";

// Files of version 1 must open for ever, so these are never made again.
test.each([
  ["rounds", "one leader", "state", 2],
  ["schedule", "distances are positive", "state", 3],
  ["machine", "never 6", "state", 2],
  ["loop", "terminates", "loop", 4],
  ["exception", "no handler throws", "exception", 2],
  ["restart-rounds", "nothing is forgotten", "step", 3],
])("the version 1 file of a %s still fails", async (kind, property, at, steps) => {
  enterFolder();
  const result = await replay(`${kind}.json`);
  expect(result).toMatchObject({ status: "fails", property, story: { failure: { at } } });
  expect(result.story.steps).toHaveLength(steps + 1);
  expect(result.story).toEqual(result.recorded);
});

// These files have no step for a message that goes to a node that is down.
test.each([
  ["restart", "start wake crash drop action drop restart receive receive"],
  ["restart-loop", "start crash action drop drop"],
  ["faults", "start lie drop receive lie duplicate receive receive restart"],
])("the version 1 file %s still fails, with its drops written out", async (kind, events) => {
  enterFolder();
  const result = await replay(`${kind}.json`);
  const { property, at } = result.recorded.failure;
  expect(result).toMatchObject({ status: "fails", story: { failure: { property, at } } });
  expect(result.story.steps.map(({ event }) => event).join(" ")).toBe(events);
  expect(result.differsAt).toBeUndefined();
  const { file } = foundIn(await minimize(`${kind}.json`, { out: "out" }));
  const again = await replay(file);
  expect(again).toMatchObject({ status: "fails", story: again.recorded });
  expect(JSON.parse(readFileSync(file, "utf8")).version).toBe(
    again.story.network.cluster || again.values ? 4 : 2,
  );
});

async function afterEditing(kind, from, to) {
  enterFolder();
  edit(`${kind}.ts`, from, to);
  return await replay(`${kind}.json`);
}

test.each([
  ["rounds", "seen >= uid", "seen === uid", 1],
  ["schedule", "[0, -5]", "[0, 5]", 2],
  ["machine", "number * 2", "number * 7", 2],
  ["loop", "send(0, token)", "send(0, token + state.passed++)", 3],
  ["exception", "heard: null", "heard: []", 0],
])("%s is fixed by changing %s to %s", async (kind, from, to, differsAt) => {
  expect(await afterEditing(kind, from, to)).toMatchObject({ status: "fixed", otherRuns: "pass", differsAt });
  expect(await minimize(`${kind}.json`)).toMatchObject({
    verdict: "error",
    message: expect.stringContaining("no longer fails"),
  });
});

test.each([
  ["rounds", "send: uid", "send: null", 1, /already ended/],
  ["rounds", "state.leads = true", "state.no.leads = true", 1, /trans now throws TypeError/],
  ["schedule", "if (isRoot)", "if (!isRoot)", 3, /node 2 has no message to receive from node 1/],
  ["machine", '"double"', '"twice"', 2, /no step "double"/],
  ["loop", "uid === 1", "uid === 2", 3, /no message/],
  ["exception", "send(0, uid)", "{}", 2, /no message/],
])("%s diverges on changing %s to %s", async (kind, from, to, step, message) => {
  expect(await afterEditing(kind, from, to)).toMatchObject({
    status: "diverges",
    step,
    message: expect.stringMatching(message),
  });
});

test.each([
  ["machine", "never 6", "never six", /no property "never 6" any more/],
  ["rounds", "scope:", 'knows: ["isRoot"], scope:', /now knows "isRoot"/],
  ["machine", "state !== 6", "state", /not true or false/],
])("%s is an error on changing %s to %s", async (kind, from, to, message) => {
  expect(await afterEditing(kind, from, to)).toEqual({
    status: "error",
    message: expect.stringMatching(message),
  });
});

test("a failure that comes later in the same run is not fixed", async () => {
  const result = await afterEditing("machine", "state !== 6", "state !== 8");
  expect(result.status).toBe("fails");
  expect(result.story.steps.map(({ state }) => state)).toEqual([1, 3, 6, 8]);
});

test("a machine's steps are followed by their labels", async () => {
  const result = await afterEditing("machine", 'yield ["add"', 'yield ["leap", 9]; yield ["add"');
  expect(result.status).toBe("fails");
  expect(result.story.steps.map(({ label }) => label)).toEqual(["start", "add", "double"]);
});

test("a loop that now takes three laps still fails", async () => {
  const result = await afterEditing(
    "loop",
    "if (choose",
    "state.passed = (state.passed + 1) % 3; if (choose",
  );
  expect(result).toMatchObject({ status: "fails", story: { loopsTo: 2, steps: { length: 9 } } });
});

test("a loop that now counts its laps for ever is not fixed", async () => {
  expect(await afterEditing("loop", "if (choose", "state.passed--; if (choose")).toMatchObject({
    status: "diverges",
    message: expect.stringContaining("has not ended"),
  });
});

test("a failure that has only moved to another choice is not fixed", async () => {
  const result = await afterEditing("schedule", "[0, -5]", "[-5, 0]");
  expect(result).toMatchObject({ status: "fails", otherRuns: "fail", differsAt: 2 });
  expect(result.story.steps.at(-1).actions).toMatchObject([{ received: [{ message: -5 }], output: -4 }]);
});
