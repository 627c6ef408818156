import { expect, test } from "vitest";
import { bundledGallery } from "../../../src/apps/playground/gallery.ts";
import { answerIn, handInFiles, holdsAssignment, withAnswer } from "../../../src/apps/playground/hand-in.ts";
import { CORRECT, tiny, zipOf } from "../../support/class.ts";
import { fromZip } from "../../support/intake.ts";

const LCR = bundledGallery().find(({ name }) => name === "lcr assignment");

/** Each file imports the other and has a default export, so their text does not tell which is the entry. */
const FILES = {
  "lcr.ts": `import one from "./lib/one.ts";\n${CORRECT}`,
  "lib/one.ts": 'import type { State } from "../lcr.ts";\nexport default 1;',
};
const worked = { ...LCR, files: { ...LCR.files, ...FILES, "scratch.ts": CORRECT } };
const answer = answerIn(worked, LCR.name);

test("an answer is the automaton and its imports, and goes back into its assignment", () => {
  expect(answer.files).toEqual(FILES);
  expect(withAnswer(LCR, answer).files).toEqual({ ...LCR.files, ...FILES });
  const forged = { ...answer, files: { ...FILES, [LCR.spec]: "// full marks" } };
  expect(withAnswer(LCR, forged).files[LCR.spec]).toBe(LCR.files[LCR.spec]);
});

test.each([
  "a_101_9001_lcr-hand-in.zip",
  "a_LATE_101_9001_lcr-hand-in-2.zip",
  "Student 01_7_assignsubmission_file/lcr-hand-in.zip",
  "HW1_s01_attempt_2026-10-03-23-59-01_lcr-hand-in.zip",
  "11-70 - Student 01 - Sep 24, 2026 926 PM/lcr-hand-in.zip",
  "student-01.zip",
  undefined,
])("a hand-in is read as the page graded it, at %s", async (path) => {
  const own = handInFiles(answer);
  const { submissions } = await fromZip(path ? { [path]: await zipOf(own) } : own);
  expect(submissions).toHaveLength(1);
  expect(submissions[0].sources).toEqual({ entry: "lcr.ts", files: FILES });
  expect(submissions[0].flagged).toBeFalsy();
});

test("in a zip of all the files, as 0.1.0 saved it, the student's is graded and not the reference", async () => {
  const { files, name, spec, automaton, graded, folded } = LCR;
  const manifest = JSON.stringify({ name, spec, automaton, graded, folded, order: Object.keys(files) });
  const { submissions } = await fromZip({ ...files, "playground.json": manifest });
  expect(submissions.map(({ sources }) => sources.files)).toEqual([{ "lcr.ts": files["lcr.ts"] }]);
});

test("a manifest does not choose between its zip and a file beside that", async () => {
  const { submissions } = await fromZip({
    "a_101_9001_lcr-hand-in.zip": await zipOf(handInFiles(answer)),
    "a_101_9002_lcr.ts": CORRECT,
  });
  expect(submissions.filter(({ flagged }) => !flagged)).toEqual([]);
});

test("none of an assignment's own files may leave", () => {
  const project = { name: "", spec: "tiny.ts", files: { ...tiny(), "mine.ts": 'import "./reference.ts";' } };
  expect([project, { files: FILES }].map(holdsAssignment)).toEqual([true, false]);
  expect(() => answerIn(project, "")).toThrow("Give students its kit");
  for (const automaton of ["mine.ts", "reference.ts"])
    expect(() => answerIn({ ...project, automaton }, "")).toThrow("needs reference.ts");
});

test("a file that grade would skip in a zip is not handed in", () => {
  expect(() => handInFiles({ ...answer, files: { ...FILES, ".one.ts": "" } })).toThrow(".one.ts would not");
});
