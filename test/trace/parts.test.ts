import { readFileSync } from "node:fs";
import * as r from "ringleader";
import { expect, test } from "vitest";
import { replayLines } from "../../src/apps/commands/replay.ts";
import { feedbackLines } from "../../src/apps/course/report/feedback.ts";
import { resultLines } from "../../src/report/result-text.ts";
import { folderWith, ringleader } from "../support/cli.ts";
import { specFile } from "../support/files.ts";
import { viewerPage } from "../support/page.ts";
import { enterFolder, foundIn } from "../support/saved.ts";

const scope = r.rings({ minNodes: 3, maxNodes: 3 });
const still = r.synchronous({ start: ({ uid }) => uid, msgs: () => null, trans() {}, output: (uid) => uid });
const blinking = r.synchronous({
  start: () => 0,
  msgs: () => null,
  trans: (bit) => 1 - bit,
  output: (bit) => bit,
});
const specOf = (automaton, parts) =>
  r.spec({ name: "parts", scope, automaton, properties: [r.allOf("all", parts)] });
const fine = r.everyNode("fine", () => true);
const notTwo = r.everyNode("not two", ({ output }) => output !== 2);

test.each([
  ["a state", still, [fine, notTwo, fine], "not two"],
  ["the end", still, [fine, r.atEnd("ends well", () => false)], "ends well"],
  ["a step", blinking, [fine, r.step("no step", () => false)], "no step"],
  ["a loop", blinking, [r.eventually("soon", () => true), r.terminates()], "terminates"],
  ["a fair loop", blinking, [r.eventually("soon", () => true), r.eventually("never", () => false)], "never"],
])("check, fuzz, minimize and replay name the part that fails in %s", async (_, automaton, parts, part) => {
  const [spec, out] = [specOf(automaton, parts), folderWith()];
  const checked = await r.check(spec, { out });
  const { file } = foundIn(checked);
  const results = [checked, await r.fuzz(spec, { nodes: 5, seed: 1 }), await r.minimize(file, { spec })];
  for (const result of results) {
    expect(foundIn(result)).toMatchObject({ property: "all", part });
    expect(resultLines(result, false).join("\n")).toContain(`"all" (part "${part}")`);
  }
  expect(JSON.parse(readFileSync(file, "utf8")).failure).toMatchObject({ property: "all", part });
  const replayed = await r.replay(file, { spec });
  expect(replayed).toMatchObject({ status: "fails", part });
  expect(replayLines(replayed).at(-1)).toContain(`"all" (part "${part}")`);
});

test("a loop tells apart two parts that only a search can judge", async () => {
  const parts = [r.alwaysReachable("near", () => true), r.alwaysReachable("far", () => false)];
  expect(foundIn(await r.check(specOf(blinking, parts))).part).toBe("far");
});

test("nested parts are named from the inside out, on the page and in feedback too", async () => {
  const parts = [r.allOf("left", [fine]), r.allOf("right", [r.allOf("uids", [fine, notTwo])])];
  const counterexample = foundIn(await r.check(specOf(still, parts)));
  expect(counterexample).toMatchObject({ part: "not two", within: ["uids", "right"] });
  expect(viewerPage(counterexample.story, { title: "" })).toMatch(/id="verdict".*all.*not two.*uids.*right/);
  const marks = { score: 0, maxScore: 1 };
  const properties = [{ ...marks, name: "all", verdict: "violated", message: "", counterexample }];
  const view = { ...marks, id: "student-01", status: "failed", properties, summary: [], log: "" };
  expect(feedbackLines(view, String).at(-1)).toContain(
    'node 2 breaks "all" (part "not two" of "uids" of "right")',
  );
});

test("a property that is no allOf, or whose part has its name, gets no part", async () => {
  for (const property of [notTwo, r.allOf("not two", [fine, notTwo])]) {
    const spec = r.spec({ name: "plain", scope, automaton: still, properties: [property] });
    expect(foundIn(await r.check(spec))).not.toHaveProperty("part");
  }
});

test("--json has the part on the counterexample", async () => {
  const file = specFile(`scope: r.rings({ minNodes: 3, maxNodes: 3 }),
    automaton: r.synchronous({ start: ({ uid }) => uid, msgs: () => null, trans() {}, output: (uid) => uid }),
    properties: [r.allOf("all is well", [r.everyNode("positive", ({ output }) => output > 0),
      r.everyNode("not two", ({ output }) => output !== 2), r.everyNode("small", ({ output }) => output < 9)])]`);
  const { stdout } = await ringleader(["check", "s.ts", "--json"], folderWith({ "s.ts": file }));
  expect(foundIn(JSON.parse(stdout).specs[0])).toMatchObject({ property: "all is well", part: "not two" });
});

test("a file that names no part, as version 0.1.0 wrote it, replays and gains one", async () => {
  enterFolder();
  expect(await r.replay("all-of.json")).toMatchObject({ status: "fails", part: "not two" });
});
