import fs, { cpSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { FolderLock } from "../../../src/apps/course/ledger/out-folder.ts";
import { CORRECT, filesUnder, HIDING, TWO_LEADERS, tiny, zipOf } from "../../support/class.ts";
import { folderWith, ROOT, ringleader } from "../../support/cli.ts";
import { classZip, gradeInto, gradesIn, put, scoresOf, worth } from "../../support/gradebook.ts";

const LEDGER = "grades/.ringleader-grades.json";
const written = (folder) => filesUnder(join(folder, "grades"));
const edit = (folder, path, change) =>
  put(folder, { [path]: change(readFileSync(join(folder, path), "utf8")) });

async function withClass() {
  const folder = folderWith({ ...tiny(), "class.zip": await classZip({ s1: 1, s2: 2 }), "s2.ts": worth(3) });
  await gradeInto(folder, "class.zip");
  return folder;
}

async function expectRefusal(folder, run, message) {
  const before = written(folder);
  await expect(run()).rejects.toThrow(message);
  expect(written(folder)).toEqual(before);
}

test("a run returns its own grades, and every report keeps the rest", async () => {
  const folder = await withClass();
  const before = written(folder);
  const result = await gradeInto(folder, "s2.ts");
  expect(scoresOf(result)).toBe("s2=3");
  expect(result.notes).toEqual([expect.stringMatching(/^Kept 1 other grade in .*grades: s1\.$/)]);
  const after = written(folder);
  expect(gradesIn(folder).submissions[0]).toEqual(JSON.parse(before["grades.json"]).submissions[0]);
  expect(gradesIn(folder).notes).toEqual([expect.stringContaining("as a class of 2")]);
  expect(after["gradebook.csv"]).toMatch(/\n"s1","passed",1,.*\n"s2","passed",3,.*\n$/);
  expect(after["junit.xml"].match(/<testsuite name="\w+"/g)).toHaveLength(2);
  expect(after["overview.html"]).toContain('href="feedback/s1/feedback.html?overview#');
  expect(after["feedback/s1/feedback.txt"]).toBe(before["feedback/s1/feedback.txt"]);
});

test("a stopped regrade keeps what it did not reach, and flags a grade whose code has changed", async () => {
  const folder = await withClass();
  expect(scoresOf(await gradeInto(folder, "class.zip", { stopAfter: 0 }))).toBe("s1=1 s2=2");
  put(folder, { "class.zip": await classZip({ s1: 4, s2: 5, s3: 3 }) });
  await gradeInto(folder, "class.zip", { stopAfter: 1 });
  expect(scoresOf(gradesIn(folder))).toBe("s1=4 s2=2! s3=0");
  expect(gradesIn(folder).submissions.map(({ status }) => status)).toEqual([
    "passed",
    "passed",
    "inconclusive",
  ]);
  await gradeInto(folder, "s2.ts");
  expect(gradesIn(folder).complete).toBe(false);
  await gradeInto(folder, "class.zip");
  expect([scoresOf(gradesIn(folder)), gradesIn(folder).complete]).toEqual(["s1=4 s2=5 s3=3", true]);
});

test("earlier code that undoes a resubmission stays flagged, until that student is graded alone", async () => {
  const folder = await withClass();
  for (const path of ["s2.ts", "class.zip", "class.zip"]) await gradeInto(folder, path);
  expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=2!");
  for (const path of ["s2.ts", "s2.ts"]) await gradeInto(folder, path);
  expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=3");
});

test("new points do not bring the grade that was replaced into a student's feedback", async () => {
  const folder = await withClass();
  for (const path of ["s2.ts", "class.zip"]) await gradeInto(folder, path);
  edit(folder, "tiny.ts", (text) => text.replace('"secret rule": 2', '"secret rule": 7'));
  put(folder, { "s3.ts": worth(0) });
  await gradeInto(folder, "s3.ts");
  expect(gradesIn(folder).submissions[1].notes).toEqual([expect.stringContaining("It replaces 3/5")]);
  expect(written(folder)["feedback/s2/feedback.html"]).not.toContain("It replaces");
});

describe("an assignment", () => {
  const reweighted = (text) => text.replace('"secret rule": 2', '"secret rule": 7');

  test.each([
    ["name", (text) => text.replace('"tiny"', '"other"'), /assignment "tiny".* add --out \S+grades-other$/],
    [
      "file",
      (text) => text.replace("maxNodes: 3", "maxNodes: 2"),
      /another assignment named "tiny" \(\.\.\/tiny\.ts\)/,
    ],
  ])("of another %s is refused", async (_, change, message) => {
    const folder = await withClass();
    put(folder, { "other.ts": change(tiny()["tiny.ts"]) });
    await expectRefusal(folder, () => gradeInto(folder, "class.zip", { assignment: "other.ts" }), message);
  });

  test("that was only moved is the same", async () => {
    const folder = await withClass();
    put(folder, { "hw/first.ts": tiny()["tiny.ts"], "hw/reference.ts": CORRECT });
    await gradeInto(folder, "s2.ts", { assignment: "hw/first.ts" });
    expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=3");
  });

  test("with other points scores everyone again, unless their code is gone", async () => {
    const folder = await withClass();
    edit(folder, "tiny.ts", reweighted);
    await gradeInto(folder, "s2.ts");
    expect(gradesIn(folder).submissions).toMatchObject([
      { id: "s1", score: 1, maxScore: 10, flagged: false },
      { id: "s2", score: 3, maxScore: 10, flagged: false },
    ]);
    put(folder, tiny());
    rmSync(join(folder, "grades/.ringleader-cache"), { recursive: true });
    await expectRefusal(folder, () => gradeInto(folder, "s2.ts"), /1 grade by the old ones \(s1\)/);
  });

  test("with other properties needs everyone graded again, and flags those who are left", async () => {
    const folder = await withClass();
    edit(folder, "tiny.ts", (text) => reweighted(text).replaceAll("secret rule", "new rule"));
    await expectRefusal(folder, () => gradeInto(folder, "s2.ts"), /1 grade by the old ones \(s1\)/);
    await gradeInto(folder, "class.zip", { stopAfter: 1 });
    expect(written(folder)["gradebook.csv"]).toMatch(
      /"new rule","secret rule".*\n"s1","passed",1,10,1,0,"","",.*\n"s2","passed",2,5,2,"",0,"yes"/,
    );
    await gradeInto(folder, "s2.ts");
    expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=3");
  });

  test("with other checks flags the grades from before", async () => {
    const folder = await withClass();
    put(folder, tiny(HIDING));
    await gradeInto(folder, "s2.ts");
    expect(scoresOf(gradesIn(folder))).toBe("s1=1! s2=3");
  });
});

describe("no grade is lost", () => {
  test.each([
    ["grades.json", "grades-2.json"],
    ["gradebook.csv", "grades.json"],
    [basename(LEDGER), "grades.json"],
    [".ringleader-files", "grades-2.json"],
  ])("to a damaged %s", async (name, current) => {
    const folder = await withClass();
    put(folder, { [`grades/${name}`]: '{ "assi' });
    await gradeInto(folder, "s2.ts");
    put(folder, { "s3.ts": worth(0) });
    await gradeInto(folder, "s3.ts");
    expect(scoresOf(gradesIn(folder, current))).toBe("s1=1 s2=3 s3=0");
    if (name !== ".ringleader-files") expect(written(folder)[name]).toBe('{ "assi');
  });

  test("where only the gradebook is left, and an emptied folder starts afresh", async () => {
    const folder = await withClass();
    for (const path of [LEDGER, "grades/grades.json"]) rmSync(join(folder, path));
    await expectRefusal(folder, () => gradeInto(folder, "s2.ts"), "grades.json is missing");
    const other = await withClass();
    for (const name of readdirSync(join(other, "grades")).filter((each) => !each.startsWith(".")))
      rmSync(join(other, "grades", name), { recursive: true });
    await gradeInto(other, "s2.ts");
    expect(scoresOf(gradesIn(other))).toBe("s2=3");
  });

  function failRenames(fails, code) {
    const { renameSync } = fs;
    const use = (rename) => {
      fs.renameSync = rename;
      syncBuiltinESMExports();
    };
    use((from, to) => {
      if (fails(basename(to))) throw Object.assign(new Error(code), { code });
      renameSync(from, to);
    });
    onTestFinished(() => use(renameSync));
    return () => use(renameSync);
  }

  test("to a gradebook that is open in Excel", async () => {
    const folder = await withClass();
    const close = failRenames((name) => name === "gradebook.csv", "EPERM");
    const { warnings } = await gradeInto(folder, "s2.ts");
    expect(warnings).toEqual([expect.stringMatching(/open in another program.*gradebook-2\.csv/)]);
    expect(written(folder)["gradebook-2.csv"]).toMatch(/"s1","passed",1,.*\n"s2","passed",3,/);
    close();
    await gradeInto(folder, "class.zip");
    for (const name of ["gradebook.csv", "gradebook-2.csv"])
      expect(written(folder)[name]).toContain('"s2","passed",2,');
  });

  test("to any one write that fails", async () => {
    const folder = await withClass();
    let countdown = 0;
    failRenames(() => countdown-- === 0, "EIO");
    for (let failing = 0; countdown <= 0; failing++) {
      put(folder, { "s2.ts": worth(failing) });
      countdown = failing;
      const { files, unsaved } = await gradeInto(folder, "s2.ts");
      expect([scoresOf(gradesIn(folder, basename(files[1]))), unsaved]).toEqual([
        `s1=1 s2=${failing}`,
        undefined,
      ]);
    }
  });

  test("to a full disk, and the run's own are still returned", async () => {
    const folder = await withClass();
    const before = written(folder);
    const free = failRenames(() => true, "ENOSPC");
    const result = await gradeInto(folder, "s2.ts");
    expect([scoresOf(result), result.unsaved.length]).toEqual(["s2=3!", 5]);
    for (const name of ["gradebook.csv", "feedback/s2/feedback.txt"])
      expect(written(folder)[name]).toBe(before[name]);
    free();
    await gradeInto(folder, "s2.ts");
    expect(scoresOf(gradesIn(folder))).toBe("s1=1 s2=3");
  });

  test("to runs at the same time", async () => {
    const folder = await withClass();
    put(folder, { "s3.ts": worth(4), "s4.ts": worth(5) });
    await Promise.all(["s2.ts", "s3.ts", "s4.ts"].map((path) => gradeInto(folder, path)));
    expect(scoresOf(gradesIn(folder)).split(" ").sort()).toEqual(["s1=1", "s2=3", "s3=4", "s4=5"]);
  });
});

test("a folder's lock is waited for while its run lives, and no longer", async () => {
  const folder = folderWith();
  const first = await FolderLock.acquire(folder);
  const stop = new AbortController();
  expect(await FolderLock.acquire(folder, stop.signal, () => stop.abort())).toBeUndefined();
  utimesSync(join(folder, readdirSync(folder)[0]), 1, 1);
  const second = await FolderLock.acquire(folder);
  expect([first.isHeld, second.isHeld]).toEqual([false, true]);
  for (const lock of [first, second]) lock.release();
  expect(readdirSync(folder)).toEqual([]);
});

describe("a folder from version 0.1.0", () => {
  /** It graded class.zip with `tiny(HIDING)`: student-01 is correct, 02 has two leaders, and 03 elects the smallest. */
  function released() {
    const folder = folderWith({ ...tiny(HIDING), "student-02.ts": CORRECT });
    cpSync(join(ROOT, "test/apps/course/version-0.1.0"), join(folder, "grades"), { recursive: true });
    return folder;
  }

  test("is merged with by the command, whole", async () => {
    const folder = released();
    const [before, grades] = [written(folder), gradesIn(folder).submissions];
    const { code, stdout } = await ringleader(["grade", "tiny.ts", "student-02.ts", "--json"], folder);
    expect([code, scoresOf(JSON.parse(stdout))]).toEqual([0, "student-02=5"]);
    expect(gradesIn(folder).submissions).toEqual([grades[0], JSON.parse(stdout).submissions[0], grades[2]]);
    const after = written(folder);
    const others = Object.keys(before).filter((path) => /student-0[13]/.test(path));
    for (const path of others) expect(after[path]).toBe(before[path]);
    expect(Object.keys(after).filter((path) => path.includes("student-02"))).toEqual([
      "feedback/student-02/feedback.html",
      "feedback/student-02/feedback.txt",
    ]);
    expect(after["junit.xml"]).toMatch(/<failure .*secret rule&quot; fails.*round 1.*hidden\/student-03/s);
    expect(after["gradebook.csv"].split("\n")[3]).toBe(before["gradebook.csv"].split("\n")[3]);
  });

  test("is refused while its grades.json is damaged, with the cause", async () => {
    const folder = released();
    edit(folder, "grades/grades.json", (text) => text.replace('"score": 5', '"score": "A"'));
    await expectRefusal(folder, () => gradeInto(folder, "student-02.ts"), "damaged (at submissions.0.score:");
  });

  test("takes a fresh download, and refuses other points", async () => {
    const folder = released();
    put(folder, { "again.zip": await classZip({ "student-01": 1, "student-02": 2 }) });
    put(folder, { "other.ts": tiny()["tiny.ts"].replace('rule": 2', 'rule": 7') });
    await expectRefusal(
      folder,
      () => gradeInto(folder, "again.zip", { assignment: "other.ts" }),
      "another assignment",
    );
    await gradeInto(folder, "again.zip");
    expect(scoresOf(gradesIn(folder))).toBe("student-01=1 student-02=2 student-03=3");
  });
});

describe("a folder with a ledger of version 1", () => {
  function released(name, files) {
    const folder = folderWith({ ...tiny(), ...files });
    cpSync(join(ROOT, "test/apps/course/ledger-1", name), join(folder, "grades"), { recursive: true });
    return folder;
  }

  // Canvas's a_101 is correct, b_102 was mended in a late file, and c_103 has a PDF. Then came s4/tiny.ts and main.ts.
  test("keeps whose each row is, and the code that it had", async () => {
    const folder = released("class", {
      "a_101_9009_x.pdf": "%PDF",
      "s4.ts": worth(1),
      "old.zip": await zipOf({ "b_102_9002_x.ts": TWO_LEADERS, "d_105_9005_x.ts": worth(3) }),
    });
    await gradeInto(folder, ["a_101_9009_x.pdf", "s4.ts"]);
    expect(scoresOf(gradesIn(folder))).toBe("a_101=5! b_102=5! c_103=0! tiny=1 main=2!");
    expect(gradesIn(folder).submissions[1].notes).toEqual([expect.stringContaining("or Ringleader")]);
    const { changes } = await gradeInto(folder, "old.zip", { drop: ["main"] });
    expect(scoresOf(gradesIn(folder))).toBe("a_101=5! b_102=0! c_103=0! tiny=1 d_105=3");
    expect(changes).toEqual([expect.stringMatching(/^b_102 had 5/), "Dropped main, which had 2/5."]);
  });

  test("is still a student's own", async () => {
    const folder = released("own", { "main.ts": worth(3) });
    expect(await gradeInto(folder, "main.ts")).toMatchObject({ isClass: false });
    expect(scoresOf(gradesIn(folder))).toBe("main=3");
  });
});

test("by default, a student's second assignment gets its own folder, and a class's folder is refused", async () => {
  const other = { "other.ts": tiny()["tiny.ts"].replace('"tiny"', '"other"'), "mine.pdf": "%PDF" };
  const own = folderWith({ ...tiny(), ...other });
  await gradeInto(own, "mine.pdf");
  const before = written(own);
  const { code, stdout } = await ringleader(["grade", "other.ts", "mine.pdf"], own);
  expect([code, written(own)]).toEqual([0, before]);
  expect(stdout).toContain("this one's is grades-other");
  expect(readdirSync(join(own, "grades-other"))).toContain("gradebook.csv");

  const course = await withClass();
  put(course, other);
  expect(await ringleader(["grade", "other.ts", "mine.pdf"], course)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("add --out grades-other"),
  });
});
