import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CORRECT, filesUnder, HIDING, SMALLEST_LEADS, TWO_LEADERS, tiny, zipOf } from "../support/class.ts";
import { folderWith, ringleader } from "../support/cli.ts";
import { lcrFile } from "../support/files.ts";

const grade = (args, folder) => ringleader(["grade", "tiny.ts", ...args, "--workers", "1"], folder);

test("a zip gives the JSON and reports, and counterexamples that replay in the sandbox", async () => {
  const escapes = 'if (typeof process !== "undefined") throw new Error("outside the sandbox");';
  const folder = folderWith({
    ...tiny(),
    "class.zip": await zipOf({
      "s1/lcr.ts": CORRECT,
      "s2/src/lcr.ts": `import "../lib/check.ts";\n${TWO_LEADERS}`,
      "s2/lib/check.ts": escapes,
      "s3/lcr.ts": "export default synchronous(",
    }),
    "grades/junit.xml": "mine",
  });
  const { code, stdout, stderr } = await grade(["class.zip", "--json"], folder);
  expect(code).toBe(0);
  expect(stderr).toContain("3/3 s3: invalid");
  expect(stderr).toContain("Read class.zip as a class of 3 submissions");
  const { submissions } = JSON.parse(stdout);
  expect(submissions).toMatchObject([
    { id: "s1", status: "passed", score: 5, maxScore: 5, message: "Every property passed." },
    { id: "s2", status: "failed", score: 2, properties: [{ verdict: "violated" }, { verdict: "holds" }] },
    { id: "s3", status: "invalid", score: 0, message: expect.stringContaining("lcr.ts:1:") },
  ]);
  const { counterexample, page } = submissions[1].properties[0];
  expect(counterexample).toMatchObject({ nodes: 2, steps: 1 });
  expect(counterexample).not.toHaveProperty("story");

  const files = filesUnder(join(folder, "grades"));
  expect(files["grades.json"]).toBe(stdout);
  expect(files["junit.xml"]).toBe("mine");
  expect(files["junit-2.xml"]).toMatch(/<testsuites tests="6" failures="1" errors="2"/);
  expect(files["overview.html"]).toContain(
    'feedback/s2/feedback.html?overview#run-1">at most one leader</a>',
  );
  expect(existsSync(join(folder, page))).toBe(true);
  expect(files["feedback/s2/feedback.txt"]).toMatch(
    /^s2: failed, 2\/5\n.*0\/3 {2}violated.*round 1.*Saved as at-most/s,
  );

  const saved = JSON.parse(readFileSync(join(folder, counterexample.file), "utf8"));
  expect(saved).toMatchObject({ sandboxed: true, automaton: "grades/feedback/s2/code/entry.ts" });
  const replayed = await ringleader(["replay", counterexample.file], folder);
  expect(replayed).toMatchObject({ code: 1, stdout: expect.stringContaining("at most one leader") });
});

test("a student sees full feedback, and a replay follows their fix", async () => {
  const folder = folderWith({
    ...tiny(),
    "mine.ts": lcrFile('console.log("at", node.uid); if (seen === 2) seen.a.b;'),
  });
  const { code, stdout } = await grade(["mine.ts"], folder);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^mine: failed, .*mine\.ts:6:.*Step through it in grades\/.*Your code logged:\n {4}at 1\n/s,
  );
  writeFileSync(join(folder, "mine.ts"), CORRECT);
  expect((await ringleader(["replay", /Saved as (.*)/.exec(stdout)[1]], folder)).code).toBe(0);
});

test("a student's folder is the same whether or not a hidden property holds", async () => {
  const logging = (text) => text.replace("state.send =", "console.log(seen); state.send =");
  const folder = folderWith({
    ...tiny(HIDING),
    "in/s1.ts": logging(CORRECT),
    "in/s2.ts": logging(SMALLEST_LEADS),
  });
  const { stdout } = await grade(["in"], folder);
  expect(stdout).toMatch(/^s2 +failed +3\/5 +It breaks "secret rule"\.$/m);
  const [first, second] = ["s1", "s2"].map((id) => filesUnder(join(folder, "grades/feedback", id)));
  expect(Object.keys(second)).toEqual(["code/s2.ts", "feedback.html", "feedback.txt"]);
  expect(second["feedback.html"]).not.toMatch(/secret|logged|failed/);
  expect(second["feedback.txt"]).toBe(first["feedback.txt"].replace("s1", "s2"));
  expect(second["feedback.txt"]).toMatch(/^s2: passed, 3\/3\n/);
  expect(second["feedback.txt"]).not.toMatch(/secret|logged/);
  expect(readdirSync(join(folder, "grades/hidden/s2"))).toHaveLength(2);
});

test.each([
  [["tiny.ts", "none.ts"], "there is no file or folder none.ts"],
  [["none", "reference.ts"], 'there is no assignment "none"'],
  [["tiny.ts", "reference.ts", "--out", "tiny.ts"], "tiny.ts cannot be written"],
])("grade %j is bad usage", async (args, message) => {
  const folder = folderWith(tiny());
  expect(await ringleader(["grade", ...args], folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(folder, "grades"))).toBe(false);
});

test.each([
  ["gradescope", ["tiny.ts", "reference.ts"], 0, { score: 5 }],
  ["gradescope", ["tiny.ts", "none"], 0, { score: 0, output: "nothing was handed in" }],
  [
    "prairielearn",
    ["tiny.ts", "bad.zip"],
    0,
    { gradable: false, format_errors: [expect.stringContaining("bad.zip")] },
  ],
  [
    "prairielearn",
    ["none.ts", "reference.ts"],
    0,
    { format_errors: [expect.stringContaining("did not finish")] },
  ],
])("--format %s with %j writes results.json alone", async (format, args, code, results) => {
  const folder = folderWith({ ...tiny(), "bad.zip": "x" });
  expect((await ringleader(["grade", ...args, "--format", format, "--out", "results"], folder)).code).toBe(
    code,
  );
  const files = filesUnder(join(folder, "results"));
  expect(Object.keys(files)).toEqual(["results.json"]);
  expect(JSON.parse(files["results.json"])).toMatchObject(results);
});
