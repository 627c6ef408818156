import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { uniqueIds } from "../../../src/apps/course/intake/names.ts";
import { CORRECT, zipOf } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";
import { fromFolder, fromZip, HELPER, importing, inFolder, NO_CODE, outline } from "../../support/intake.ts";

describe.each([
  ["a zip", fromZip],
  ["a folder", fromFolder],
])("%s", (_, read) => {
  test("from Canvas keeps namesakes apart, and one student's files together", async () => {
    const intake = await read({
      "student_101_9001_lcr.ts": importing("./ring.ts"),
      "student_101_9002_ring-1.ts": HELPER,
      "student_101_9003_report.pdf": "%PDF",
      "student_LATE_102_9004_my_lcr_2_3_final.ts": CORRECT,
      "student_103_9005_report.pdf": "%PDF",
      "student_104_9006_work.zip": await zipOf({ "work/lcr.js": CORRECT, "__MACOSX/work/._lcr.js": "x" }),
      "student_105_text.html": "<p>",
      "LATE_anon_a1B2c_9007_lcr.ts": CORRECT,
    });
    expect(outline(intake)).toEqual([
      "anon_a1B2c: lcr.ts",
      "student_101: lcr.ts ring.ts",
      `student_103: ${NO_CODE}, only report.pdf`,
      "student_104: lcr.js",
      `student_105: ${NO_CODE}, only text.html`,
      "student_102: my_lcr_2_3_final.ts",
    ]);
    expect(intake.submissions.filter(({ late }) => late).map(({ id }) => id)).toEqual([
      "anon_a1B2c",
      "student_102",
    ]);
    expect(intake.submissions[1].notes).toEqual(["Graded lcr.ts, and not report.pdf."]);
    expect(intake.notes).toEqual([
      expect.stringContaining("a class of 6 submissions, going by Canvas's names"),
    ]);
  });

  test("goes by code, and not by comments or strings", async () => {
    const intake = await read({
      "ann/lcr.ts": `import { one } from /* mine */ "./ring.ts";\nconst half = one! / 2;\n${CORRECT}`,
      "ann/ring.ts": HELPER,
      "ann/notes.ts": `/* import "./lcr.ts"; */ export const plan = "export default synchronous({})";`,
      "bob/lcr.ts": `// import "./old.ts";\n${CORRECT}`,
      "bob/old.ts": `/* ${CORRECT} */`,
    });
    expect(outline(intake)).toEqual(["ann: lcr.ts ring.ts", "bob: lcr.ts"]);
  });

  test("from Canvas takes a file's latest upload, and flags that", async () => {
    const intake = await read({
      "a_1_998_lcr.ts": importing("./ring.ts"),
      "a_1_999_ring.ts": "old",
      "a_LATE_1_1000_lcr-1.ts": importing("./ring.ts"),
      "a_LATE_1_1001_ring-1.ts": HELPER,
      "b_2_10_work.zip": await zipOf({ "old.ts": CORRECT }),
      "b_2_11_work-1.zip": await zipOf({ "new.ts": CORRECT }),
      "c_3_20_part-1.ts": CORRECT,
      "c_3_21_part-2.ts": CORRECT,
      "d_4_30_lcr.ts": importing("./lcr-2.ts"),
      "d_4_31_lcr-2.ts": HELPER,
    });
    expect(outline(intake)).toEqual([
      "a_1: lcr-1.ts ring.ts",
      "b_2: new.ts",
      expect.stringContaining("c_3: the entry file is ambiguous"),
      "d_4: lcr.ts lcr-2.ts",
    ]);
    expect(intake.submissions.map(({ flagged }) => flagged)).toEqual([true, true, true, undefined]);
    expect(intake.submissions[0].sources.files["ring.ts"]).toBe(HELPER);
    expect(intake.submissions[0].notes).toEqual(["Took the latest upload of lcr.ts and ring.ts."]);
  });

  test("from Canvas has its entry found under an upload's number", async () => {
    const files = { "a_1_10_hs-1.ts": CORRECT, "a_1_11_lcr-1.ts": CORRECT };
    expect(outline(await read(files, { entry: "lcr.ts" }))).toEqual(["a_1: lcr.ts"]);
  });

  test("from Blackboard, where numbers in names do not merge students", async () => {
    const intake = await read({
      "HW_1_2001_attempt_2026-10-03-23-59-01.txt": "Name:",
      "HW_1_2001_attempt_2026-10-03-23-59-01_lcr.ts": CORRECT,
      "HW_1_2001_attempt_2026-10-04-08-00-00_lcr.ts": importing("./ring.ts"),
      "HW_1_2001_attempt_2026-10-04-08-00-00_ring.ts": HELPER,
      "HW_1_2002_attempt_2026-10-03-12-00-00.txt": "Name:",
    });
    expect(outline(intake)).toEqual(["HW_1_2001: lcr.ts ring.ts", `HW_1_2002: ${NO_CODE}`]);
  });

  test("in UTF-16 is read", async () => {
    const { submissions } = await read({ "lcr.ts": Buffer.from(`\uFEFF${CORRECT}`, "utf16le") });
    expect(submissions[0].sources.files).toEqual({ "lcr.ts": CORRECT });
  });

  test("from Moodle, in each of its forms", async () => {
    const intake = await read({
      "Cafe\u0301 Cre\u0300me_7_assignsubmission_file/lcr.ts": CORRECT,
      "Café Crème_7_assignsubmission_onlinetext/onlinetext.html": "<p>",
      "Café Crème_8_assignsubmission_file_/lcr.ts": importing("./lib/ring"),
      "Café Crème_8_assignsubmission_file_/lib/ring.ts": HELPER,
      "Student Nine_9_assignsubmission_file_lcr.ts": CORRECT,
    });
    expect(outline(intake)).toEqual([
      "Café-Crème_7: lcr.ts",
      "Café-Crème_8: lcr.ts lib/ring.ts",
      "Student-Nine_9: lcr.ts",
    ]);
  });

  test("with a folder or zip for each student loses nobody, and lends no files", async () => {
    const intake = await read({
      "class/s1/lcr.ts": importing("../s2/ring.ts"),
      "class/s2/lcr.ts": importing("./ring.ts"),
      "class/s2/ring.ts": HELPER,
      "class/s2.zip": await zipOf({ "inner.zip": await zipOf({ "lcr.ts": CORRECT }) }),
      "class/s3/.DS_Store": "x",
      "class/s4.zip": "not a zip",
      "class/s10/new.ts": CORRECT,
      "class/s10/old.ts": CORRECT,
      "class/stray.pdf": "%PDF",
      "__MACOSX/class/s1/._lcr.ts": "x",
    });
    expect(outline(intake)).toEqual([
      "s1: lcr.ts",
      "s2: lcr.ts",
      "s2-2: lcr.ts ring.ts",
      `s3: ${NO_CODE}`,
      expect.stringMatching(/^s4: it cannot be read: /),
      expect.stringMatching(/^s10: the entry file is ambiguous: it could be any of new.ts and old.ts/),
    ]);
    expect(intake.notes[1]).toContain("Left out stray.pdf");
  });

  test("of entry files is a class, in which only helpers are shared", async () => {
    const intake = await read({
      "a.ts": importing("./ring.ts"),
      "b.ts": importing("./c.ts"),
      "c.ts": CORRECT.replace("export default", "export const one ="),
      "empty.ts": "",
      "ring.ts": HELPER,
    });
    expect(outline(intake)).toEqual([
      "a: a.ts ring.ts",
      "b: b.ts",
      "c: c.ts",
      "empty: empty.ts holds no code",
    ]);
    expect(intake.submissions[0].notes).toEqual(["Took ring.ts as its helper."]);
  });

  test("with a project in it is one submission", async () => {
    const intake = await read({
      "src/lcr.ts": importing("../lib/ring.js"),
      "lib/ring.ts": HELPER,
      "dist/lcr.js": CORRECT,
      "test/lcr.test.ts": 'import lcr from "../src/lcr.ts";',
      "spec.ts": 'import lcr from "./src/lcr.ts"; export default spec({});',
      "vitest.config.ts": "export default {};",
      "node_modules/other/index.js": CORRECT,
      "grades/.ringleader-files": "",
      "grades/feedback/in/code/lcr.ts": CORRECT,
    });
    expect(outline(intake)).toEqual(["in: src/lcr.ts lib/ring.ts"]);
    expect(intake.notes[0]).toContain("as one submission (src/lcr.ts and lib/ring.ts)");
  });

  test("is taken as the options say", async () => {
    const two = { "a.ts": CORRECT, "b.ts": CORRECT };
    expect(outline(await read(two, { as: "one" }))[0]).toContain("any of a.ts and b.ts");
    expect(outline(await read(two, { as: "one", entry: "b.ts" }))).toEqual(["in: b.ts"]);
    expect(outline(await read({ "s1/lcr.ts": CORRECT }, { as: "class" }))).toEqual(["s1: lcr.ts"]);
  });

  test("charges a limit to the student who passes it", async () => {
    let deep = await zipOf({ "lcr.ts": CORRECT });
    for (let level = 0; level < 3; level++) deep = await zipOf({ "z.zip": deep });
    const megabyte = Buffer.alloc(1e6, " ");
    const intake = await read({
      "s1/lcr.ts": `${CORRECT}${megabyte}`,
      "s2.zip": await zipOf(Array.from({ length: 21 }, (_, place) => [`${place}.ts`, megabyte])),
      "s3.zip": deep,
      "s4/lcr.ts": CORRECT,
      "s4/film.mp4": `${megabyte}${megabyte}`,
    });
    expect(outline(intake)).toEqual([
      "s1: lcr.ts is over 1 MB",
      "s2: it holds over 20 MB of code and zips",
      "s3: z.zip/z.zip/z.zip is a zip nested over 3 deep",
      "s4: lcr.ts",
    ]);
  });
});

describe("paths on the command line", () => {
  test("keep their order, get distinct ids, and never each other's files", async () => {
    const folder = folderWith({
      "z.ts": `import "./a.ts"; import "./s1/ring.ts"; import "./s3/lcr.ts"; ${importing("./ring.ts")}`,
      "a.ts": CORRECT,
      "ring.ts": HELPER,
      "s1/lcr.ts": importing("./ring.ts"),
      "s1/ring.ts": HELPER,
      "s2/lcr.ts": CORRECT,
      "s3/lcr.ts": CORRECT,
      "bad.zip": "x",
      "essay.pdf": "%PDF",
    });
    const paths = ["z.ts", "s2/lcr.ts", "s1/lcr.ts", "s3", "a.ts", "bad.zip", "essay.pdf"];
    expect(outline(await inFolder(folder, paths))).toEqual([
      "z: z.ts ring.ts",
      "s2-lcr: lcr.ts",
      "s1-lcr: lcr.ts ring.ts",
      "s3: lcr.ts",
      "a: a.ts",
      expect.stringMatching(/^bad: .*bad.zip cannot be read/),
      "essay: essay.pdf is not a TypeScript or JavaScript file",
    ]);
  });

  test("a link never leads out of a submission", async () => {
    const folder = folderWith({
      "answer.ts": CORRECT,
      "in/s1/x.txt": "",
      "in/s2/lcr.ts": importing("./out/answer.ts"),
    });
    symlinkSync(join(folder, "answer.ts"), join(folder, "in/s1/lcr.ts"));
    symlinkSync(folder, join(folder, "in/s2/out"));
    expect(outline(await inFolder(folder, ["in"]))).toEqual([
      "s1: lcr.ts is a link, which is not followed",
      "s2: lcr.ts",
    ]);
    expect(outline(await inFolder(folder, ["in/s1/lcr.ts", "in/s2/lcr.ts"]))).toEqual([
      "s1-lcr: lcr.ts is a link that leads out of the submission",
      "s2-lcr: lcr.ts",
    ]);
  });

  test("a missing path, and a lone zip that is broken or empty, are refused", async () => {
    const folder = folderWith({ "bad.zip": "x", "empty.zip": await zipOf({}) });
    await expect(inFolder(folder, ["none"])).rejects.toThrow("there is no file or folder");
    await expect(inFolder(folder, ["bad.zip"])).rejects.toThrow("bad.zip cannot be read");
    await expect(inFolder(folder, ["empty.zip"])).rejects.toThrow("empty.zip is empty");
  });
});

test("ids are safe as folder names, and distinct on any disk", () => {
  expect(uniqueIds(["a", "A", "a-2", "..", "", "con", "=1+1", "x/y\n<z>", "学生"])).toEqual(
    "a A-3 a-2 unnamed unnamed-2 con_ 1-1 x-y-z 学生".split(" "),
  );
  expect(uniqueIds([`${"x".repeat(300)}_17`])[0]).toMatch(/^x{45}-x{11}_17$/);
});
