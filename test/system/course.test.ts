import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CORRECT, HIDING, SMALLEST_LEADS, TWO_LEADERS, tiny, zipOf } from "../support/class.ts";
import { folderWith, ringleader } from "../support/cli.ts";
import { open } from "./browser.ts";

/** Without the two lines that do the work. */
const STARTER = CORRECT.replace(/^.*seen (!==|===).*\n/gm, "");

const ROSTER = [
  "Student;ID;SIS User ID;Section;Quiz (7);Ring (8)",
  "Points Possible;;;;10,00;10,00",
  ...[1, 2, 3, 4, 5].map((n) => `Étudiant 0${n};10${n};s0${n};A;7,50;`),
].join("\r\n");

test("a course goes from the kit, through a zip, a resubmission and new points, to upload.csv", async () => {
  const files = tiny(HIDING);
  const folder = folderWith({
    ...files,
    // Only a thread that is about to search loads the assignment a second time.
    "tiny.ts": `console.error("loaded");\n${files["tiny.ts"]}`,
    "starter.ts": STARTER,
    "handout.md": "Elect a leader.\n",
    "canvas.csv": Buffer.from(ROSTER, "latin1"),
  });
  const read = (path) => readFileSync(join(folder, path), "utf8");
  const write = (path, content) => writeFileSync(join(folder, path), content);
  const grade = async (path) => {
    const flags = ["--roster", "canvas.csv", "--column", "Ring", "--workers", "1", "--json"];
    const { code, stdout, stderr } = await ringleader(["grade", "tiny.ts", path, ...flags], folder);
    expect(code, stderr).toBe(0);
    const cells = read("grades/upload.csv").trimEnd().split("\r\n").slice(2);
    const searched = stderr.match(/^loaded$/gm).length > 1;
    return { json: JSON.parse(stdout), searched, uploaded: cells.map((row) => row.split(",").at(-1)) };
  };

  expect((await ringleader(["kit", "tiny.ts", "--out", "kit"], folder)).code).toBe(0);
  const untouched = read("kit/tiny.ts");
  write("kit/tiny.ts", CORRECT);
  const own = execFileSync(process.execPath, ["ringleader.js", "grade", "tiny", "tiny.ts"], {
    cwd: join(folder, "kit"),
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(own).toContain("passed, 3/3");

  write(
    "class.zip",
    await zipOf({
      "a_101_9001_tiny.ts": read("kit/tiny.ts"),
      "b_102_9002_tiny.ts": `// </pre><script>alert(1)</script>\n${TWO_LEADERS}`,
      "c_103_9003_tiny.ts": SMALLEST_LEADS,
      "d_104_9004_tiny.ts": untouched,
      "e_999_9005_tiny.ts": CORRECT.replaceAll("seen", "heard"),
    }),
  );
  // Out of 3 + 2, in a column that is out of 10.
  const first = await grade("class.zip");
  expect(first).toMatchObject({ searched: true, uploaded: ["10", "4", "6", "0", ""] });
  expect(first.json.upload).toMatchObject({ unmatched: ["e_999"], missing: ["Étudiant 05 (105)"] });
  expect(first.json.similar[0]).toEqual({ ids: ["a_101", "e_999"], similarity: 1 });
  expect(await grade("class.zip")).toEqual({ ...first, searched: false });

  const alone = await open(read("grades/feedback/b_102/feedback.html"));
  expect(await alone.page.textContent("#code")).toContain("// </pre><script>alert(1)</script>");
  expect(await alone.page.isVisible("#back")).toBe(false);
  await alone.page.click("text=See the run");
  const viewer = alone.page.frameLocator("iframe");
  await viewer.locator("#last").click();
  expect(await viewer.locator("#slider").inputValue()).toBe("1");
  expect(await viewer.locator("#network .node").count()).toBe(2);

  const page = await alone.page.context().browser().newPage();
  await page.goto(pathToFileURL(join(folder, "grades/overview.html")).href);
  await page.locator("a:text-is('b_102')").first().click();
  await page.click("#back");
  await page.locator("tr:has-text('c_103') >> a:text-is('code')").last().click();
  await page.waitForURL(/c_103\/feedback\.html/);
  expect(await page.textContent("#code")).toContain("seen < node.uid");
  expect(await page.content()).not.toContain("secret");
  await page.click("#back");
  await page.waitForURL(/grades\/overview\.html$/);
  await page.close();

  write("b_102_9006_tiny.ts", `// Mended.\n${CORRECT}`);
  expect(await grade("b_102_9006_tiny.ts")).toMatchObject({
    searched: true,
    uploaded: ["10", "10", "6", "0", ""],
  });

  write("tiny.ts", read("tiny.ts").replace('rule": 2', 'rule": 7'));
  expect(await grade("b_102_9006_tiny.ts")).toMatchObject({
    searched: false,
    uploaded: ["10", "10", "3", "0", ""],
  });
  expect(read("grades/upload.csv").split("\r\n").slice(0, 3)).toEqual([
    "Student,ID,SIS User ID,Section,Quiz (7),Ring (8)",
    "Points Possible,,,,10.00,10.00",
    "Étudiant 01,101,s01,A,7.50,10",
  ]);

  // Those whom the run is not given are marked again too, or they would be flagged and left out.
  write(
    "tiny.ts",
    read("tiny.ts").replace("points:", 'requires: { "secret rule": "at most one leader" }, points:'),
  );
  const remarked = await grade("b_102_9006_tiny.ts");
  expect(remarked).toMatchObject({ searched: false, uploaded: ["10", "10", "3", "0", ""] });
});
