import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import * as r from "ringleader";
import { expect, test } from "vitest";
import { OutFolder } from "../../src/apps/course/ledger/out-folder.ts";
import { writeFeedback } from "../../src/apps/course/report/feedback-files.ts";
import { loadAssignment } from "../../src/platform/load-assignment.ts";
import { withSavedCounterexamples } from "../../src/platform/save.ts";
import { jsonPieces, sameJson } from "../../src/trace/json.ts";
import { folderWith } from "../support/cli.ts";
import { foundIn } from "../support/saved.ts";
import { saying } from "../support/specs.ts";

/** Each node sends the same 900,000 characters in every round, and fails in round `last`. */
const loud = (nodes, last) =>
  r.spec({
    name: "loud",
    scope: r.rings({ maxNodes: nodes }),
    automaton: r.synchronous({
      start: () => 0,
      msgs: () => "x".repeat(9e5),
      trans: (n) => n + 1,
      output: (n) => n,
    }),
    properties: [r.everyNode("early", ({ output }) => output < last)],
  });

test("a step that is larger than any one value may be is saved on a line, and replays", async () => {
  const [spec, out] = [loud(3, 1), folderWith()];
  const { file } = foundIn(await r.run(spec, { ring: "1,2,3", out }));
  expect(readFileSync(file, "utf8").match(/^ {4}\{"event"/gm)).toHaveLength(2);
  const replayed = await r.replay(file, { spec });
  expect([replayed.status, replayed.differsAt]).toEqual(["fails", undefined]);
});

test("a run too large to replay is not saved, and keeps its verdict", async () => {
  const result = await r.run(loud(1, 1), { ring: "1" });
  const { story } = foundIn(result);
  // Each round holds the message twice: as sent and as received.
  story.steps.push(...Array(120).fill(story.steps[1]));
  const out = folderWith();
  const [property] = withSavedCounterexamples(result, { spec: { name: "loud" } }, out).properties;
  expect(property).toMatchObject(saying("violated", /could not be saved.*over 200 MB/));
  expect([property.counterexample.file, readdirSync(out)]).toEqual([undefined, []]);

  // In grading too. These steps are large only in a field that is not printed, which keeps the test quick.
  const quiet = { event: "round", actions: [], padding: story.steps[1] };
  const counterexample = { story: { ...story, steps: [story.steps[0], ...Array(120).fill(quiet)] } };
  const marks = { score: 0, maxScore: 1 };
  const properties = [{ ...marks, name: "early", verdict: "violated", message: "", counterexample }];
  const grade = {
    ...marks,
    id: "student-01",
    status: "failed",
    properties,
    studentMessage: "",
    notes: [],
    log: "",
  };
  const { feedback } = writeFeedback(new OutFolder(out), await loadAssignment("lcr"), grade, {});
  expect(readFileSync(feedback, "utf8")).toMatch(/could not be saved.*over 200 MB/);
});

test("the pieces of a value's JSON add up to it, and equal texts are equal values", () => {
  const agrees = fc.property(fc.jsonValue({ maxDepth: 9 }), (value) => {
    const text = JSON.stringify(value);
    expect([...jsonPieces(value)].join("")).toBe(text);
    expect([
      sameJson(value, JSON.parse(text)),
      sameJson([value], [value, 0]),
      sameJson({ value }, {}),
    ]).toEqual([true, false, false]);
  });
  fc.assert(agrees, { seed: 1 });
});
