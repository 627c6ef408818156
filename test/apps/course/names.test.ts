import { mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CORRECT, zipOf } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";
import { fromFolder, fromZip, HELPER, importing, inFolder, outline } from "../../support/intake.ts";

const flags = ({ submissions }) => submissions.map(({ flagged = false }) => flagged);
const answers = (...names) => Object.fromEntries(names.map((name, place) => [name, `${CORRECT}// ${place}`]));

describe("names that are not UTF-8", () => {
  /** Each key of `bytes` is replaced by as many bytes, and no name is marked as UTF-8. */
  async function unmarked(files, bytes) {
    const zip = await zipOf(files);
    for (const [from, to] of Object.entries(bytes))
      while (zip.includes(from)) zip.write(to, zip.indexOf(from), "hex");
    for (let at = zip.indexOf("PK\x01\x02"); at >= 0; at = zip.indexOf("PK\x01\x02", at + 1))
      zip.writeUInt16LE(0, at + 8);
    return inFolder(folderWith({ "in.zip": zip }), ["in.zip"]);
  }

  test("in CP437 are read", async () => {
    const intake = await unmarked(
      { "lcr.ts": importing("./café.ts"), "caf#.ts": HELPER },
      { "caf#": "63616682" },
    );
    expect([outline(intake), flags(intake)]).toEqual([["in: lcr.ts café.ts"], [false]]);
  });

  test("in GBK stay apart, also where a letter ends in a backslash's byte", async () => {
    const gbk = { "@@@1": "d5c5c8fd", "@@@2": "c0eecbc4", "@@@3": "d55ccee5", "@@@4": "d55cc1f9" };
    const intake = await unmarked(answers(...Object.keys(gbk).map((name) => `${name}/lcr.ts`)), gbk);
    expect(new Set(intake.submissions.map(({ origin }) => origin)).size).toBe(4);
    expect(outline(intake)).toEqual(Array(4).fill(expect.stringMatching(/: lcr\.ts$/)));
  });

  test("in Shift JIS flag the code that imports them", async () => {
    const intake = await unmarked({ "lcr.ts": importing("./あ.ts"), "@#@.ts": HELPER }, { "@#@": "82a031" });
    expect(flags(intake)).toEqual([true]);
  });

  test.runIf(process.platform === "linux")("stay apart on the disk", async () => {
    const folder = folderWith();
    for (const name of ["\xd5\xc5", "\xc0\xee"]) {
      const own = Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);
      mkdirSync(own);
      writeFileSync(Buffer.concat([own, Buffer.from("/lcr.ts")]), CORRECT);
    }
    expect(outline(await inFolder(folder, ["."]))).toEqual(
      Array(2).fill(expect.stringMatching(/: lcr\.ts$/)),
    );
  });
});

test("Canvas's teams may be named like coursework, but a date is nobody's name", async () => {
  const teams = await fromZip(answers("project1_101_9001_x.ts", "2_LATE_102_9002_x.ts"));
  expect(outline(teams)).toEqual(["2_102: x.ts", "project1_101: x.ts"]);
  const dated = await fromZip(answers("2026_10_03_a.ts", "2026_10_03_b.ts"));
  expect(dated.submissions.map(({ id }) => id)).toEqual(["2026_10_03_a", "2026_10_03_b"]);
});

test.each([[["hw_1_1001_a.ts", "hw_1_1002_b.ts"]], [["sec_1_1001_lcr.ts", "sec_1_1002_lcr.ts"]]])(
  "%j, which may only look like one Canvas student, are flagged",
  async (names) => expect(flags(await fromZip(answers(...names)))).toEqual([true]),
);

test("a screenshot is nobody's upload, in one submission or in a class", async () => {
  const files = {
    "ann.ts": importing("./helper.ts"),
    "helper.ts": HELPER,
    "Screenshot_20261003_142501_Chrome.jpg": "",
  };
  expect(outline(await fromFolder(files))).toEqual(["in: ann.ts helper.ts"]);
  expect(outline(await fromFolder({ ...files, "bob.ts": CORRECT }))).toEqual([
    "ann: ann.ts helper.ts",
    "bob: bob.ts",
  ]);
});

test("Brightspace's resubmissions make one flagged row, from the latest", async () => {
  const intake = await fromZip({
    ...answers(
      "11-70 - Student 01 - Sep 24, 2024 1226 PM/lcr.ts",
      "11-70 - Student 01 - Sep 24, 2024 926 PM/lcr.ts",
      "12-70 - Student 01 - Oct 1, 2024 1205 AM - new.ts",
      "12-70 - Student 01 - Sep 30, 2024 1159 PM - old.ts",
      "13-70 - Student 03 - 24 September 2024 2126/lcr.ts",
    ),
    "index.html": "<p>",
  });
  expect(outline(intake).sort()).toEqual([
    "Student-01_11: lcr.ts",
    "Student-01_12: new.ts",
    "Student-03_13: lcr.ts",
  ]);
  expect(intake.submissions[0].sources.files["lcr.ts"]).toMatch(/\/\/ 1$/);
  expect(flags(intake)).toEqual([true, true, false]);
});

test("Blackboard's later attempt is graded under any name, unless it has no answer", async () => {
  const intake = await fromZip({
    "HW_s1_attempt_2026-10-03-10-00-00_lcr.ts": CORRECT,
    "HW_s1_attempt_2026-10-03-10-00-00_ring.ts": HELPER,
    "HW_s1_attempt_2026-10-04-10-00-00_final.ts": importing("./ring.ts"),
    "HW_s2_attempt_2026-10-03-10-00-00_lcr.ts": CORRECT,
    "HW_s2_attempt_2026-10-04-10-00-00_report.pdf": "%PDF",
  });
  expect([outline(intake), flags(intake)]).toEqual([
    ["HW_s1: final.ts ring.ts", "HW_s2: lcr.ts"],
    [true, true],
  ]);
});

describe("an import finds the file that a Mac or Windows would", () => {
  const fromFile = (files) => inFolder(folderWith(files), ["lcr.ts"]);
  test.each([
    ["./helper.ts", "Helper.ts"],
    ["./LIB/helper", "lib/Helper.TS"],
    ["./cafe\u0301.js", "Café.ts"],
    [".\\\\lib\\\\helper.ts", "lib/helper.ts"],
  ])("%s for %s", async (specifier, path) => {
    for (const read of [fromZip, fromFolder, fromFile])
      expect(outline(await read({ "lcr.ts": importing(specifier), [path]: HELPER }))[0]).toContain(
        `: lcr.ts ${path}`,
      );
  });

  test("but an exact name comes first, and two near ones are not guessed between", async () => {
    const files = { "Ring.ts": HELPER, "ring.js": HELPER, "RING.ts": HELPER };
    expect(outline(await fromZip({ ...files, "lcr.ts": importing("./ring") }))).toEqual([
      "in: lcr.ts ring.js",
    ]);
    expect(outline(await fromZip({ ...files, "lcr.ts": importing("./ring.ts") }))).toEqual(["in: lcr.ts"]);
  });
});
