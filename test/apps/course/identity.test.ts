import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesUnder, tiny, zipOf } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";
import { classZip, gradeInto, gradesIn, put, scoresOf, worth } from "../../support/gradebook.ts";

/** Each run is a path or several, with a score for a file and scores by name for a zip. */
async function after(...runs) {
  const folder = folderWith(tiny());
  for (const [paths, files] of runs) {
    for (const [path, content] of Object.entries(files)) {
      if (typeof content === "number") put(folder, { [path]: worth(content) });
      else if (Object.keys(content)[0].endsWith(".ts"))
        put(folder, {
          [path]: await zipOf(Object.entries(content).map(([name, score]) => [name, worth(score)])),
        });
      else put(folder, { [path]: await classZip(content) });
    }
    await gradeInto(folder, paths);
  }
  return scoresOf(gradesIn(folder));
}
const one = (path, content) => [path, { [path]: content }];
const CLASS = one("class.zip", { s1: 1, s2: 2, s3: 3 });

test.each([
  ["their file", one("late/s2.ts", 9)],
  ["their file in capitals", one("S2.ts", 9)],
  ["their zip", one("s2.zip", { "lcr.ts": 9 })],
  ["their folder", ["late/s2", { "late/s2/lcr.ts": 9 }]],
  ["the file in their folder", one("unzipped/s2/tiny.ts", 9)],
  ["the file deep in their folder", one("unzipped/s2/src/main.ts", 9)],
  ["the same zip", one("class.zip", { s1: 1, s2: 9, s3: 3 })],
  ["a fresh download", one("class (1).zip", { s1: 1, s2: 9, s3: 3 })],
  ["the unzipped class", [["u/s1", "u/s2"], { "u/s1/lcr.ts": 1, "u/s2/lcr.ts": 9 }]],
])("a student's row is updated by %s", async (_, run) => {
  expect(await after(CLASS, run)).toBe("s1=1 s2=9 s3=3");
});

test.each([
  [
    "a student's own tries",
    [one("my-tiny.ts", 1), one("main.ts", 3), one("my-tiny.ts", 2)],
    "my-tiny=2 main=3",
  ],
  ["one student, and then the class", [one("s2.ts", 9), CLASS], "s1=1 s2=2 s3=3"],
  ["a newcomer", [CLASS, one("s4.ts", 4)], "s1=1 s2=2 s3=3 s4=4"],
  [
    "one file name in two folders",
    [one("a/tiny.ts", 1), one("b/tiny.ts", 2), one("a/tiny.ts", 3)],
    "a=3 b=2",
  ],
  ["a common name in a class", [one("c.zip", { "tiny.ts": 1, "s2.ts": 2 })], "s2=2 tiny=1!"],
  ["a file that could be anyone's", [CLASS, one("main.ts", 9)], "s1=1 s2=2 s3=3 main=9!"],
  [
    "a zip that could be anyone's",
    [CLASS, one("tiny-hand-in (1).zip", { "a.ts": 9 })],
    "s1=1 s2=2 s3=3 tiny-hand-in-1=9!",
  ],
  [
    "names that give one id",
    [one("c.zip", { "a b": 1, "a+b": 2, z: 3 }), one("d.zip", { "a+b": 9, z: 3 })],
    "a-b=1! a-b-2=9! z=3",
  ],
  [
    "names without letters",
    [one("c.zip", { "🙂": 1, 学生: 2 }), one("c.zip", { "🙃": 3, 学生: 4 })],
    "unnamed=1! 学生=4 unnamed-2=3!",
  ],
  ["a garbled name", [one("c.zip", { "╒┼╚²": 1, z: 2 })], expect.stringMatching(/=1!/)],
  [
    "namesakes, twice",
    [one("c.zip", { "a.ts": 1, "a/x.ts": 2 }), one("c.zip", { "a.ts": 3, "a/x.ts": 4 })],
    "a=3! a-2=4!",
  ],
  ["the class again after a late file", [CLASS, one("late/s2.ts", 9), CLASS], "s1=1 s2=2! s3=3"],
  [
    "an old download after a fresh one",
    [CLASS, one("new.zip", { s1: 1, s2: 9, s3: 3 }), ["class.zip", {}]],
    "s1=1 s2=2! s3=3",
  ],
  [
    "Canvas's name and number",
    [
      one("c.zip", { "a_1_10_lcr.ts": 1, "a_2_11_lcr.ts": 2 }),
      one("a_LATE_2_30_new.ts", 9),
      one("b_1_31_lcr.ts", 8),
    ],
    "a_1=1 a_2=9 b_1=8",
  ],
  [
    "a file in Moodle's folder",
    [
      one("c.zip", { A_1_assignsubmission_file: 1, A_2_assignsubmission_file: 2 }),
      one("A_2_assignsubmission_file/ring.ts", 9),
    ],
    "A_1=1 A_2=9",
  ],
])("rows after %s", async (_, runs, expected) => {
  expect(await after(...runs)).toEqual(expected);
});

async function withClass(files = {}) {
  const folder = folderWith({ ...tiny(), "class.zip": await classZip({ s1: 1, s2: 2 }), ...files });
  await gradeInto(folder, "class.zip");
  return folder;
}

test("each row that changes is told with its old and new grade, also at one path and with equal points", async () => {
  const folder = await withClass();
  const changes = async (content) => {
    put(folder, { "s2.ts": content });
    return (await gradeInto(folder, "s2.ts")).changes;
  };
  expect(await changes(worth(3))).toEqual([
    expect.stringMatching(/^s2 had 2\/5, and now has 3\/5: .*s2\.ts replaces s2\.$/),
  ]);
  expect(await changes(worth(3))).toEqual([]);
  expect(await changes(worth(4))).toEqual(["s2 had 3/5, and now has 4/5."]);
  expect(await changes(`${worth(4)}// Again.`)).toEqual(["s2 had 4/5, and now has 4/5."]);
});

test.each([
  [["b_LATE_2_20_x.ts", "b_LATE_2_21_ring.ts"], "a_1=1 b_2=9", true],
  [["late/b_2.ts", "late/ring.ts"], "a_1=1 b_2=9", false],
])("a resubmission in two files, %j, is one", async (paths, expected, late) => {
  const folder = folderWith({
    ...tiny(),
    "c.zip": await zipOf({ "a_1_10_x.ts": worth(1), "b_2_11_x.ts": worth(2) }),
    [paths[0]]: `import "./ring.ts";\n${worth(9)}`,
    [paths[1]]: "export const one = 1;",
  });
  await gradeInto(folder, "c.zip");
  await gradeInto(folder, paths);
  expect([scoresOf(gradesIn(folder)), gradesIn(folder).submissions[1].late]).toEqual([expected, late]);
  expect(filesUnder(join(folder, "grades"))).toHaveProperty(["feedback/b_2/code/ring.ts"]);
});

describe.each([
  [{ "9_x.pdf": "%PDF" }],
  [{ "9_x.tar.gz": "\x1f\x8b" }],
  [{ "9_x.ts.txt": worth(9) }],
  [{ "text.html": "<p>" }],
  [{ "9_x.zip": "broken" }],
  [{ "9_x.ts": "%PDF-1.7" }],
  [{ "9_x.ts": "" }],
  [{ "8_ring.ts": "export const one = 1;", "9_x.7z": "7z" }],
])("an upload that cannot be read, %#,", (upload) => {
  const files = Object.fromEntries(Object.entries(upload).map(([name, text]) => [`a_1_${name}`, text]));
  test.each(["in a download", "alone"])("%s is held, with the earlier grade and code", async (how) => {
    const folder = folderWith({
      ...tiny(),
      ...files,
      "c.zip": await zipOf({ "a_1_5_x.ts": worth(4) }),
      "d.zip": await zipOf(files),
    });
    const paths = how === "alone" ? Object.keys(files) : "d.zip";
    await gradeInto(folder, "c.zip");
    const before = filesUnder(join(folder, "grades/feedback"));
    const result = await gradeInto(folder, paths);
    expect([scoresOf(result), scoresOf(gradesIn(folder)), result.changes]).toEqual(["a_1=4!", "a_1=4!", []]);
    expect(filesUnder(join(folder, "grades/feedback"))).toEqual(before);
    if (how === "alone") return;
    await gradeInto(folder, "c.zip");
    expect(scoresOf(gradesIn(folder)), "after the earlier download again").toBe("a_1=4!");
  });
});

test("a held row takes new points from the code that it kept, and a readable upload frees it", async () => {
  const folder = await withClass({ "s2.pdf": "%PDF", "s3.pdf": "%PDF" });
  put(folder, { "tiny.ts": readFileSync(join(folder, "tiny.ts"), "utf8").replace('rule": 2', 'rule": 7') });
  await gradeInto(folder, ["s2.pdf", "s3.pdf"]);
  expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=2! s3=0!");
  expect(gradesIn(folder).submissions.map(({ maxScore }) => maxScore)).toEqual([10, 10, 10]);
  await gradeInto(folder, "class.zip");
  expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=2 s3=0!");
});

test("code that cannot be run is flagged where it replaces code that could, until that is confirmed", async () => {
  const folder = await withClass({ "s2.ts": "invalid(" });
  expect(scoresOf(await gradeInto(folder, "s2.ts"))).toBe("s2=0!");
  await gradeInto(folder, [], { assign: { s2: "s2" } });
  expect(scoresOf(await gradeInto(folder, "s2.ts"))).toBe("s2=0");
});

describe("the instructor", () => {
  const isStudent = (id) => /^s\d$/.test(id);

  test.each(["then", "later"])("can give a row's work to another row, %s", async (when) => {
    const folder = await withClass({ "main.ts": worth(4) });
    if (when === "later") await gradeInto(folder, "main.ts");
    const { changes } = await gradeInto(folder, when === "later" ? [] : "main.ts", {
      assign: { main: "s2" },
    });
    expect(changes[0]).toMatch(/^s2 had 2\/5, and now has 4\/5/);
    expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=4");
    const files = filesUnder(join(folder, "grades/feedback"));
    expect([files["s2/code/main.ts"], files["main/feedback.txt"]]).toEqual([worth(4), undefined]);
  });

  test("can give a row to students, which does not hold for the next file of that name", async () => {
    const folder = await withClass({ "main.ts": worth(4) });
    await gradeInto(folder, "main.ts", { assign: { main: ["s3", "s4"] }, isStudent });
    await gradeInto(folder, "main.ts");
    put(folder, { "main.ts": worth(5) });
    await gradeInto(folder, "main.ts");
    expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=2 main=4 main-2=5!");
  });

  test("can drop a row, which clears its namesake", async () => {
    const folder = await withClass({ "more.zip": await classZip({ "a b": 3, "a+b": 4 }) });
    await gradeInto(folder, "more.zip");
    expect((await gradeInto(folder, [], { drop: ["a-b"] })).changes).toEqual(["Dropped a-b, which had 3/5."]);
    await gradeInto(folder, "class.zip");
    expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=2 a-b-2=4");
    expect(Object.keys(filesUnder(join(folder, "grades"))).join()).not.toContain("/a-b/");
  });

  test.each([
    [{ drop: ["s9"] }, 'has no row "s9". It has s1 and s2'],
    [{ assign: { s9: "s1" } }, 'has no row "s9"'],
    [{ assign: { s1: "s9" } }, "add --roster"],
    [{ assign: { s1: ["s3", "x"] }, isStudent }, /"x" is no row .*, nor the id of one student/],
  ])("is refused %j, with nothing written", async (options, message) => {
    const folder = await withClass();
    const before = filesUnder(join(folder, "grades"));
    await expect(gradeInto(folder, [], options)).rejects.toThrow(message);
    expect(filesUnder(join(folder, "grades"))).toEqual(before);
  });
});
