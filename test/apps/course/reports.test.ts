import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { grade } from "../../../src/api/index.ts";
import { OutFolder } from "../../../src/apps/course/ledger/out-folder.ts";
import { gradebookCsv, junitXml } from "../../../src/apps/course/report/exports.ts";
import { overviewPage } from "../../../src/apps/course/report/overview.ts";
import { platformResults } from "../../../src/apps/course/report/platform-results.ts";
import { summaryLines } from "../../../src/apps/course/report/summary.ts";
import { CORRECT, filesUnder, tiny, zipOf } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";

const property = (name, verdict, more) => ({
  name,
  verdict,
  score: verdict === "holds" ? 2 : 0,
  maxScore: 2,
  hidden: false,
  message: `It ${verdict}.`,
  ...more,
});
const graded = (id, properties, more) => ({
  id,
  origin: id,
  status: properties.every(({ verdict }) => verdict === "holds") ? "passed" : "failed",
  score: properties.reduce((sum, { score }) => sum + score, 0),
  maxScore: 2 * properties.length,
  message: "For the instructor.",
  studentMessage: "For the student.",
  properties,
  log: "",
  flagged: false,
  notes: [],
  ...more,
});
const classOf = (...submissions) => ({
  assignment: "tiny",
  submissions,
  notes: [],
  complete: true,
  similar: [],
  files: [],
});

describe("students' text stays text", () => {
  const text = '=1+1,"<img src=x>]]>\u001b[2J\n\uffff\ud800';
  const odd = graded("s1", [property("p", "violated", { message: text })], {
    message: text,
    studentMessage: text,
    origin: text,
    notes: [text],
    log: text,
  });

  test("in the gradebook", () => {
    const [, row, end] = gradebookCsv(classOf(odd)).split("\n");
    expect(row).toContain(`"s1","failed",0,2,0,"","","'=1+1,""<img src=x>]]>\\u001b[2J\\u000a`);
    expect(end).toBe("");
  });

  test("in JUnit and the overview", () => {
    expect(junitXml(classOf(odd))).toMatch(
      /message="=1\+1,&quot;&lt;img src=x.*\\u001b\[2J\\u000a\ufffd\ufffd"/,
    );
    const page = overviewPage({ ...classOf(odd), notes: [text] }, ".");
    expect(page).toContain("&#60;img src=x&#62;");
    expect(page).not.toContain("<img");
  });

  test("on the terminal", () => {
    for (const result of [classOf(odd), classOf(odd, odd)]) {
      const printed = summaryLines(result, false).join("");
      expect(printed).toContain("\\u001b[2J");
      expect(printed).not.toMatch(/\p{Cc}/u);
    }
  });
});

test("the terminal shows the start of a long log, and where the rest is", () => {
  const grade = graded("s1", [property("p", "holds")], {
    log: "line\n".repeat(99),
    feedback: "feedback.txt",
  });
  expect(summaryLines(classOf(grade), false).join("\n")).toMatch(
    /logged:\n( +line\n){20} +… .* feedback.txt\)$/,
  );
});

test("the overview lists flagged grades, and groups the class by failure, the largest group first", () => {
  const breaking = (id, ...verdicts) => graded(id, [property("p", verdicts[0]), property("q", verdicts[1])]);
  const result = classOf(
    breaking("s1", "violated", "violated"),
    breaking("s2", "holds", "violated"),
    breaking("s3", "holds", "violated"),
    breaking("s4", "holds", "holds"),
    { ...breaking("s5", "inconclusive", "inconclusive"), status: "inconclusive", flagged: true },
  );
  const page = overviewPage(result, ".").split("By property")[0];
  const outline = [...page.matchAll(/<(?:h2|h3|tr><td)>([^<]+)/g)].map(([, text]) =>
    text.replaceAll("&#34;", ""),
  );
  expect(outline.join("|")).toBe(
    "Flagged for your attention|s5|By failure|Breaks q (2)|s2|s3|Breaks p and q (1)|s1|Not decided (1)|s5",
  );
});

describe("a platform's results", () => {
  const withSecret = (verdict) =>
    graded("s1", [property("p", "holds"), property("secret", verdict, { hidden: true })], {
      message: `secret ${verdict}`,
      studentStatus: "passed",
    });
  const results = (platform, grade) => JSON.parse(platformResults(platform, grade));

  test("on Gradescope tell of hidden properties only their points, once grades are published", () => {
    const [held, broken] = ["holds", "violated"].map((verdict) => results("gradescope", withSecret(verdict)));
    const lumped = { name: "Hidden checks", score: 0, max_score: 2, visibility: "after_published" };
    expect(broken).toEqual({ ...held, score: 2, tests: [held.tests[0], lumped] });
    expect(held).toMatchObject({
      score: 4,
      output_format: "text",
      tests: [{ status: "passed", output_format: "text" }, {}],
    });
    expect(JSON.stringify(broken)).not.toContain("secret");
  });

  test("on PrairieLearn have tests that add up to the score", () => {
    const [held, broken] = ["holds", "violated"].map((verdict) =>
      results("prairielearn", withSecret(verdict)),
    );
    const lumped = { name: "Hidden checks", points: 0, max_points: 2 };
    expect(broken).toEqual({ ...held, score: 0.5, tests: [held.tests[0], lumped] });
    expect(held).toMatchObject({
      gradable: true,
      score: 1,
      tests: [
        { name: "p", points: 2, max_points: 2 },
        { ...lumped, points: 2 },
      ],
    });
    expect(JSON.stringify(broken)).not.toContain("secret");
  });

  test.each(["gradescope", "prairielearn"])(
    "on %s stay under 1 MB, and keep the end of a long text",
    (platform) => {
      const message = `${"\u0001".repeat(100_000)}the end`;
      const properties = Array.from({ length: 30 }, (_, place) =>
        property(`p${place}`, "violated", { message }),
      );
      const text = platformResults(
        platform,
        graded("s1", properties, { studentMessage: message, log: message }),
      );
      expect(Buffer.byteLength(text)).toBeLessThan(1e6);
      expect(JSON.stringify(JSON.parse(text).tests[29])).toContain("the end");
    },
  );
});

test("the output folder replaces and removes only what we wrote and nobody has edited", () => {
  const root = folderWith({ "theirs.csv": "theirs", "feedback/s1/comments.txt": "theirs" });
  const first = new OutFolder(root);
  for (const path of ["ours.csv", "edited.csv", "feedback/s1/code/old.ts", "feedback/s10/kept.txt"])
    first.write(path, "old");
  writeFileSync(join(root, "edited.csv"), "edited");
  const second = new OutFolder(root);
  second.clear("feedback/s1");
  for (const path of ["ours.csv", "edited.csv", "theirs.csv"]) second.write(path, "new");
  expect(filesUnder(root)).toEqual({
    ".ringleader-files": expect.any(String),
    "ours.csv": "new",
    "edited.csv": "edited",
    "edited-2.csv": "new",
    "theirs.csv": "theirs",
    "theirs-2.csv": "new",
    "feedback/s1/comments.txt": "theirs",
    "feedback/s10/kept.txt": "old",
  });
});

test("grade() keeps a grade whose feedback cannot be written, and the reports after a crash", async () => {
  const zip = await zipOf({ [`s1/${"x".repeat(300)}.ts`]: CORRECT, "s2/lcr.ts": CORRECT });
  const folder = folderWith({ ...tiny(), "class.zip": zip });
  const onGrade = () => {
    throw new Error("a crash");
  };
  const run = grade(join(folder, "tiny.ts"), join(folder, "class.zip"), { out: folder, workers: 1, onGrade });
  await expect(run).rejects.toThrow("a crash");
  expect(JSON.parse(readFileSync(join(folder, "grades.json"), "utf8")).submissions).toMatchObject([
    { status: "passed", score: 5, flagged: true, notes: [expect.stringContaining("could not be written")] },
    { status: "inconclusive" },
  ]);
  expect(readFileSync(join(folder, "overview.html"), "utf8")).toContain("stopped before the end");
});

test("feedback says once what is said of every property with one verdict", () => {
  const properties = [
    property("p", "holds"),
    property("q", "violated", { message: "On ring 1." }),
    property("r", "holds"),
    property("s", "violated", { message: "On ring 2." }),
  ];
  expect(
    summaryLines(classOf(graded("s1", properties)), false)
      .slice(3)
      .map((line) => line.trim()),
  ).toEqual([
    "2/2  holds         p",
    "0/2  violated      q",
    "On ring 1.",
    "2/2  holds         r",
    "0/2  violated      s",
    "On ring 2.",
    'For each "holds": It holds.',
  ]);
});
