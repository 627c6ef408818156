import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CORRECT, filesUnder, TWO_LEADERS, tiny } from "../support/class.ts";
import { folderWith, start } from "../support/cli.ts";
import { lcrFile } from "../support/files.ts";
import { gradesIn, put, scoresOf } from "../support/gradebook.ts";
import { inFull } from "../support/size.ts";

// A loop around a slow built-in, which only the watchdog would end.
const stuck = lcrFile('const text = "a".repeat(1e6); for (;;) text.includes("a".repeat(5e5) + "b");');

test.each(["SIGINT", "SIGKILL"])("after %s the finished grades are kept", async (signal) => {
  const folder = folderWith({ ...tiny(), "s1.ts": CORRECT, "s2.ts": stuck });
  const { child, done } = start(["grade", "tiny.ts", "s1.ts", "s2.ts", "--workers", "1"], folder);
  await once(child.stderr, "data");
  child.kill(signal);
  expect((await done).code).toBe(signal === "SIGINT" ? 3 : null);
  const files = filesUnder(join(folder, "grades"));
  expect(files["gradebook.csv"]).toMatch(/^"s1","passed",5,5,.*\n"s2","inconclusive","",5,/m);
  expect(JSON.parse(files["grades.json"]).complete).toBe(false);
  expect(files["feedback/s1/feedback.txt"]).toContain("passed");
  expect("overview.html" in files).toBe(signal === "SIGINT");
});

test.each([...inFull("SIGINT"), "SIGTERM", "SIGKILL"])(
  "after %s a regrade has lost no grade, and can be run again",
  async (signal) => {
    const folder = folderWith({ ...tiny(), "s1.ts": CORRECT, "s2.ts": CORRECT, "s3.ts": CORRECT });
    const grade = (...paths) => start(["grade", "tiny.ts", ...paths, "--workers", "1"], folder);
    await grade("s1.ts", "s2.ts", "s3.ts").done;
    put(folder, { "s1.ts": TWO_LEADERS, "s2.ts": stuck });
    const { child, done } = grade("s1.ts", "s2.ts");
    await once(child.stderr, "data");
    child.kill(signal);
    await done;
    expect(scoresOf(gradesIn(folder))).toBe("s1=2 s2=5! s3=5");
    put(folder, { "s2.ts": TWO_LEADERS });
    expect((await grade("s2.ts").done).code).toBe(0);
    expect(scoresOf(gradesIn(folder))).toBe("s1=2 s2=2 s3=5");
  },
);

test("commands that grade into one folder at once all have their grades kept", async () => {
  const names = ["s1.ts", "s2.ts", "s3.ts"];
  const folder = folderWith({ ...tiny(), ...Object.fromEntries(names.map((name) => [name, CORRECT])) });
  await Promise.all(names.map((name) => start(["grade", "tiny.ts", name], folder).done));
  expect(scoresOf(gradesIn(folder)).split(" ").sort()).toEqual(["s1=5", "s2=5", "s3=5"]);
});
