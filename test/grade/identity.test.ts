import { expect, test } from "vitest";
import { tiny, zipOf } from "../support/class.ts";
import { folderWith } from "../support/cli.ts";
import { classZip, gradeInto, gradesIn, put, scoresOf, worth } from "../support/gradebook.ts";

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
  ["their zip", one("s2.zip", { "lcr.ts": 9 })],
  ["their folder", ["late/s2", { "late/s2/lcr.ts": 9 }]],
  ["the file in their folder", one("unzipped/s2/lcr.ts", 9)],
  ["the file deep in their folder", one("unzipped/s2/src/main.ts", 9)],
  ["a zip of their folder", one("fix.zip", { "s2/lcr.ts": 9 })],
  ["the same zip", one("class.zip", { s1: 1, s2: 9, s3: 3 })],
  ["a fresh download", one("class (1).zip", { s1: 1, s2: 9, s3: 3 })],
  ["the unzipped class", [["u/s1", "u/s2"], { "u/s1/lcr.ts": 1, "u/s2/lcr.ts": 9 }]],
])("a student's row is updated by %s", async (_, run) => {
  expect(await after(CLASS, run)).toBe("s1=1 s2=9 s3=3");
});

test.each([
  ["the same file", [one("a/lcr.ts", 1), one("a/lcr.ts", 2)], "lcr=2"],
  ["a folder, and then its file", [["me", { "me/ring.ts": 1 }], one("me/ring.ts", 2)], "me=2"],
  ["one student, and then the class", [one("s2.ts", 9), CLASS], "s1=1 s2=2 s3=3"],
  [
    "a fresh download from Canvas, with a new upload under the old name",
    [
      one("c.zip", { "s_1_10_lcr.ts": 1, "s_2_11_lcr.ts": 2, "s_3_12_lcr.ts": 3 }),
      one("d.zip", { "s_1_10_lcr.ts": 1, "s_2_20_lcr.ts": 9, "s_3_12_lcr.ts": 3 }),
    ],
    "s_1=1 s_2=9 s_3=3",
  ],
  ["a newcomer", [CLASS, one("s4.ts", 4)], "s1=1 s2=2 s3=3 s4=4"],
  [
    "one file name in two folders",
    [one("a/lcr.ts", 1), one("b/lcr.ts", 2), one("a/lcr.ts", 3)],
    "lcr=3 b-lcr=2!",
  ],
  ["the same with equal code", [one("a/ring.ts", 1), one("b/ring.ts", 1)], "ring=1 b-ring=1!"],
  ["namesakes' folders", [one("x/s1/lcr.ts", 1), one("y/s1/lcr.ts", 2)], "lcr=1 s1-lcr=2!"],
  [
    "files together, and then one",
    [[["a/lcr.ts", "b/lcr.ts"], { "a/lcr.ts": 1, "b/lcr.ts": 2 }], one("b/lcr.ts", 9)],
    "a-lcr=1 b-lcr=9",
  ],
  [
    "a common name in a class",
    [one("c.zip", { "tiny.ts": 1, "s2.ts": 2 }), one("b/tiny.ts", 9)],
    "s2=2 tiny=1 b-tiny=9!",
  ],
  ["a file that could be anyone's", [CLASS, one("main.ts", 9)], "s1=1 s2=2 s3=3 main=9!"],
  ["another's file in a folder with a student's name", [CLASS, one("s1/s7.ts", 7)], "s1=1 s2=2 s3=3 s7=7!"],
  [
    "names that differ in case",
    [CLASS, one("S1.ts", 9), one("S1.ts", 8)],
    expect.stringMatching(/^s1=1 s2=2 s3=3 \S+-S1=8!$/),
  ],
  [
    "numbered ids that would shift",
    [one("c.zip", { "a b": 1, "a+b": 2, z: 3 }), one("d.zip", { "a+b": 9, z: 3 })],
    "a-b=1! a-b-2=9 z=3",
  ],
  [
    "names without letters",
    [one("c.zip", { "🙂": 1, 学生: 2 }), one("c.zip", { "🙃": 3, 学生: 4 })],
    "unnamed=1 学生=4 unnamed-2=3!",
  ],
  [
    "a namesake in another section",
    [CLASS, one("b.zip", { s1: 7, t2: 8, t3: 9 })],
    "s1=1 s2=2 s3=3 s1-2=7! t2=8 t3=9",
  ],
  [
    "sections that are numbered alike",
    [CLASS, one("b.zip", { s1: 7, s2: 8, s3: 9 })],
    "s1=1 s2=2 s3=3 s1-2=7! s2-2=8! s3-2=9!",
  ],
  [
    "a few late resubmissions",
    [one("c.zip", { a: 1, b: 2, c: 3, d: 4 }), one("late.zip", { b: 8, d: 9 })],
    "a=1 b=8! c=3 d=9!",
  ],
  ["the class again after a late file", [CLASS, one("late/s2.ts", 9), CLASS], "s1=1 s2=2! s3=3"],
  [
    "an old download after a fresh one",
    [CLASS, one("new.zip", { s1: 1, s2: 9, s3: 3 }), ["class.zip", {}]],
    "s1=1 s2=2! s3=3",
  ],
  [
    "sections that are numbered alike, where one student has no code",
    [
      ["a", { "a/s1/lcr.ts": 1, "a/s2/lcr.ts": 2, "a/s3/notes.txt": 0 }],
      ["b", { "b/s1/lcr.ts": 7, "b/s2/lcr.ts": 8, "b/s3/lcr.ts": 9 }],
    ],
    "s1=1 s2=2 s3=0 s1-2=7! s2-2=8! s3-2=9!",
  ],
  [
    "sections taken for students, and then their files",
    [
      ["c", { "c/mon/ann.ts": 1, "c/mon/bob.ts": 2, "c/tue/cy.ts": 3 }],
      ["c/mon/ann.ts", {}],
      ["c/mon/bob.ts", {}],
      one("c/tue/di.ts", 4),
      one("c/tue/cy.ts", 5),
    ],
    "mon=0! tue=5 ann=1! bob=2! di=4!",
  ],
  [
    "a file, and then its section taken for a student",
    [one("c/mon/ann.ts", 1), ["c", { "c/mon/bob.ts": 2, "c/tue/cy.ts": 3 }]],
    "ann=1 mon=0! tue=3",
  ],
  [
    "one file name under two of what look like Canvas's numbers",
    [one("x/sec_1_1001_lcr.ts", 1), one("x/sec_1_1002_lcr.ts", 2)],
    "sec_1=1 x-sec_1=2!",
  ],
  [
    "a name that two sections have",
    [CLASS, one("b.zip", { s1: 7, t2: 8 }), one("late/s1.ts", 9)],
    "s1=1 s2=2 s3=3 s1-2=7! t2=8 late-s1=9!",
  ],
  [
    "Canvas's number for a student",
    [
      one("c.zip", { "a_1_10_lcr.ts": 1, "a_2_11_lcr.ts": 2 }),
      one("a_LATE_2_30_new.ts", 9),
      one("b_1_31_lcr.ts", 8),
    ],
    "a_1=1 a_2=9 b_1=8!",
  ],
  [
    "a file in Moodle's folder",
    [
      one("c.zip", { A_1_assignsubmission_file: 1, A_2_assignsubmission_file: 2 }),
      one("A_2_assignsubmission_file/ring.ts", 9),
    ],
    "A_1=1 A_2=9",
  ],
  [
    "names that look like Canvas's",
    [one("hw_1_1001_a.ts", 1), one("hw_1_1002_b.ts", 2)],
    "hw_1_1001_a=1 hw_1_1002_b=2",
  ],
  [
    "the same with any word",
    [one("x/ring_1_1001_a.ts", 1), one("x/ring_1_1002_b.ts", 2)],
    "ring_1=1 x-ring_1=2!",
  ],
])("rows after %s", async (_, runs, expected) => {
  expect(await after(...runs)).toEqual(expected);
});

test("a grade that is replaced by name alone is put on record", async () => {
  const folder = folderWith({ ...tiny(), "class.zip": await classZip({ s1: 1, s2: 2 }), "s2.ts": worth(3) });
  await gradeInto(folder, "class.zip");
  expect((await gradeInto(folder, "s2.ts")).submissions[0].notes).toEqual(["It replaces 2/5 for s2."]);
});

test("a batch of namesakes says whose grades it replaces, and so does the class after it", async () => {
  const folder = folderWith({
    ...tiny(),
    "a.zip": await classZip({ s1: 1, s2: 2, s3: 3, s4: 4 }),
    "b.zip": await classZip({ s1: 5, s2: 5 }),
  });
  const first = async (path) => (await gradeInto(folder, path)).submissions[0];
  await first("a.zip");
  expect(await first("b.zip")).toMatchObject({ flagged: true, notes: ["It replaces 1/5 for s1 in a.zip."] });
  expect(await first("a.zip")).toMatchObject({ flagged: true, notes: ["It replaces 5/5 for s1 in b.zip."] });
});
