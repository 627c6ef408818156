import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { grade } from "ringleader";
import { expect, onTestFinished, test, vi } from "vitest";
import { gradeClass } from "../../src/apps/course/marking/grade-class.ts";
import { readSources } from "../../src/platform/sandbox/read-sources.ts";
import { gradeAll, outcomeOf, smaller, submitted } from "../apps/course/support.ts";
import { CORRECT, filesUnder, tiny } from "../support/class.ts";
import { folderWith } from "../support/cli.ts";
import { lcrFile } from "../support/files.ts";

const loaded = await smaller("lcr", 3);

test("an exception points at the student's TypeScript line", async () => {
  const types = "type A = {\n  a: number;\n};\nenum B { b }\n";
  const helper = `${types}export function fail(): A {\n  throw new RangeError("oops");\n}\n`;
  const entry = `import { fail } from "./lib/helper.ts"; ${lcrFile("fail();")}`;
  const grades = await gradeAll(loaded, [
    types + lcrFile("(seen as any).a.b;"),
    `\uFEFF${(types + lcrFile("(seen as any).a.b;")).replaceAll("\n", "\r\n")}`,
    { entry: "mine.ts", files: { "mine.ts": entry, "lib/helper.ts": helper } },
  ]);
  expect(grades.map(({ message }) => /[\w/]+\.ts:\d+/.exec(message)?.[0])).toEqual([
    "mine.ts:10",
    "mine.ts:10",
    "lib/helper.ts:6",
  ]);
  expect(grades[2].message).toContain("trans threw RangeError: oops");
});

test("logs are kept up to a cap, also from a file that does not load", async () => {
  const [brief, endless, broken] = await gradeAll(loaded, [
    lcrFile("console.log('saw', seen);"),
    lcrFile("for (let i = 0; i < 50; i++) console.log('x'.repeat(1000));"),
    "console.log('so far'); throw 1;",
  ]);
  expect(brief.log).toMatch(/^saw 1\nsaw null\n/);
  expect(endless.status).toBe("passed");
  expect(endless.log.length).toBeLessThan(9000);
  expect(endless.log).toMatch(/^x+\n.*the rest is left out\)\n$/s);
  expect(broken).toMatchObject({ status: "invalid", log: "so far\n" });
});

test("a byte order mark, CRLF and UTF-16 change nothing, and unmarked UTF-16 is named as the cause", async () => {
  const text = `\uFEFF${lcrFile("// é").replaceAll("\n", "\r\n")}`;
  const folder = folderWith({
    "8.ts": text,
    "16.ts": Buffer.from(text, "utf16le"),
    "16be.ts": Buffer.from(text, "utf16le").swap16(),
    "unmarked.ts": Buffer.from(text.slice(1), "utf16le"),
  });
  const grades = await gradeAll(
    loaded,
    ["8.ts", "16.ts", "16be.ts", "unmarked.ts"].map((name) => readSources(join(folder, name))),
  );
  expect(grades.map(({ status }) => status)).toEqual(["passed", "passed", "passed", "invalid"]);
  expect(grades[3].message).toContain("Save it as UTF-8");
});

test("only files in the submission's own folder are read", () => {
  const folder = folderWith({
    "outside.ts": "",
    "mine/main.ts": 'import "./beside"; import "../outside.ts"; import "./link.ts";',
    "mine/beside.ts": "",
    "mine/unused.ts": "",
  });
  symlinkSync(join(folder, "outside.ts"), join(folder, "mine/link.ts"));
  expect(Object.keys(readSources(join(folder, "mine/main.ts")).files)).toEqual(["main.ts", "beside.ts"]);
});

test("doing nothing earns nothing, and the message says why", async () => {
  const [grade] = await gradeAll(loaded, [submitted("lcr/does-nothing.ts")]);
  expect(grade.message).toMatch(/never sends a message, changes an output or elects one leader/);
  expect(grade.properties[1]).toMatchObject({ name: "at most one leader", score: 0, maxScore: 15 });
});

test("a student's summary does not name a hidden property", async () => {
  const hiding = await smaller("lcr", 2, {}, { hidden: ["the largest uid leads by round 2n"] });
  const [grade] = await gradeAll(hiding, [submitted("lcr/elects-smallest.ts")]);
  expect(grade.message).toContain("the largest uid leads");
  expect(grade.studentMessage).toBe(
    "Every visible property passed. There are also hidden properties, with points of their own.",
  );
});

test("a grade is the same twice, whatever was graded between", async () => {
  const tight = await smaller("lcr", 4, { search: 300 });
  const [wrong, right] = ["lcr/compares-as-text.ts", "lcr/round-counter.ts"].map(submitted);
  const grades = (await gradeAll(tight, [wrong, right, wrong, right])).map(({ id, ...rest }) => rest);
  expect(grades.slice(2)).toEqual(grades.slice(0, 2));
});

test("the watchdog stops what counting cannot, and costs the next submission nothing", async () => {
  const slow = lcrFile('const text = "a".repeat(1e7); for (;;) text.indexOf("b");');
  const watchdog = { secondsACall: 1.5, secondsInAll: 100 };
  // The watchdog's clock runs only until the first grade, so that no delay can count against the second.
  const clock = setInterval(() => vi.advanceTimersByTime(250), 100);
  const stopClock = clearInterval.bind(undefined, clock);
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => {
    stopClock();
    vi.useRealTimers();
  });
  const [stopped, next] = await gradeAll(loaded, [slow, lcrFile()], { watchdog, onGrade: stopClock });
  expect(stopped).toMatchObject({ status: "inconclusive", score: 0, flagged: true });
  expect(stopped.message).toContain("watchdog");
  expect(outcomeOf(next)).toEqual({ status: "passed", score: 100, violated: [] });
});

test("doubt about which files to grade flags the grade", async () => {
  const [grade] = await gradeClass(loaded, [{ id: "a", problem: "two entries", flagged: true }]);
  expect(grade).toMatchObject({ status: "invalid", flagged: true });
});

test("an automaton exported by name gets the line that is missing", async () => {
  const [grade] = await gradeAll(loaded, [lcrFile().replace("export default", "export const lcr =")]);
  expect(grade).toMatchObject({ status: "invalid", message: expect.stringContaining("export default lcr;") });
});

test("a graded submission's fields stand as the student wrote them, without the reference's labels", async () => {
  const handedIn = CORRECT.replace('send: uid, status: "unknown"', 'status: "leader", send: uid');
  const hints = `draw: ({ state }) => ({ label: "REFERENCE" + state.send }), drawMessage: () => "REFERENCE", scope:`;
  const files = tiny();
  const folder = folderWith({
    ...files,
    "tiny.ts": files["tiny.ts"].replace("scope:", hints),
    "ann.ts": handedIn,
  });
  const { submissions } = await grade(join(folder, "tiny.ts"), [join(folder, "ann.ts")], {
    workers: 1,
    out: join(folder, "out"),
  });
  const { steps } = submissions[0].properties.find(({ counterexample }) => counterexample).counterexample
    .story;
  expect(Object.keys(steps[0].actions[0].state)).toEqual(["status", "send"]);
  const pages = Object.entries(filesUnder(join(folder, "out"))).filter(([name]) => name.endsWith(".html"));
  expect(pages.filter(([, html]) => html.includes('id="view-model"'))).not.toEqual([]);
  expect(pages.filter(([, html]) => html.includes("REFERENCE")).map(([name]) => name)).toEqual([]);
});
