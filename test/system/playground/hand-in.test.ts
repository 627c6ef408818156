import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { COURSE } from "../../apps/kit/course.js";
import { zipOf } from "../../support/class.ts";
import { folderWith, ROOT, ringleader, start } from "../../support/cli.ts";
import { open, visit } from "../browser.ts";
import { playground, using } from "./playground.ts";

const HELPER = "export const larger = (a, b) => Math.max(a, b ?? a);";
/** It passes on every message, so it never falls silent. */
const MINE = `import { synchronous } from "ringleader";
import { larger } from "./helpers.ts";
export default synchronous({
  start: ({ uid }) => ({ max: uid, news: true }),
  msgs: ({ max, news }) => (news ? max : null),
  trans: ({ max }, [seen]) => ({ max: larger(max, seen), news: seen !== null }),
  output: ({ max }) => ({ max }),
});`;

const filesIn = (zip) =>
  Object.fromEntries(
    Object.entries(unzipSync(readFileSync(zip))).map(([path, bytes]) => [path, strFromU8(bytes)]),
  );
const textOf = (link) => String(gunzipSync(Buffer.from(link.slice("#v2.".length), "base64url")));

async function courseWithKit() {
  const folder = folderWith({ ...COURSE, "mine.ts": MINE, "helpers.ts": HELPER });
  expect((await ringleader(["kit", "task.ts", "--out", "kit"], folder)).code).toBe(0);
  const student = using((await open(readFileSync(join(folder, "kit/playground.html"), "utf8"))).page);
  return { folder, student };
}

test("the page and the kit hand in the same zip, which gets the marks that the page showed", async () => {
  const { folder, student } = await courseWithKit();
  const work = MINE.replace("seen !== null }", "seen !== null && seen > max }");
  await student.type(work);
  student.page.once("dialog", (dialog) => dialog.accept("helpers.ts"));
  await student.press("Add a file");
  await student.type(HELPER);
  await student.judge("Grade");
  expect(await student.page.textContent("#score")).toBe("8 of 8");
  await student.press("largest.md");
  const zip = await student.save("Save the zip", "Hand in");

  writeFileSync(join(folder, "kit/largest.ts"), work);
  writeFileSync(join(folder, "kit/helpers.ts"), HELPER);
  execSync("npm run hand-in", { cwd: join(folder, "kit") });
  expect(filesIn(join(folder, "kit/largest-hand-in.zip"))).toEqual(filesIn(zip));
  expect(Object.keys(filesIn(zip))).toEqual(["largest.ts", "helpers.ts", "playground.json"]);

  writeFileSync(
    join(folder, "class.zip"),
    await zipOf({ "a_101_9001_largest-hand-in.zip": readFileSync(zip) }),
  );
  for (const [out, path] of Object.entries({ alone: zip, canvas: "class.zip" })) {
    const { stdout } = await ringleader(["grade", "task.ts", path, "--json", "--out", out], folder);
    const [{ properties }, ...others] = JSON.parse(stdout).submissions;
    expect([properties.filter(({ hidden }) => !hidden).map(({ score }) => score), others]).toEqual([
      [7, 1],
      [],
    ]);
  }

  await student.type("// lost");
  await student.openFiles(zip);
  await expect.poll(student.code).toBe(work);
  expect(await student.judge("Grade")).toBe("passed");

  await student.press("New");
  await student.press(/^Rounds /);
  await student.press("Save");
  expect(await student.page.textContent("#command")).toBe("node ringleader.js check ./spec.ts");
});

test("a link from explore has only the student's files, and opens in the kit's page", async () => {
  const { folder, student } = await courseWithKit();
  const explore = async (...flags) => {
    const { child, printed } = start(["explore", "task.ts", ...flags], folder);
    onTestFinished(() => void child.kill());
    await expect.poll(() => printed.stdout).toContain("\n");
    return using(await visit(printed.stdout.trim()));
  };
  const instructor = await explore("--automaton", "mine.ts");
  expect(await instructor.judge()).toBe("violated");
  const link = await instructor.share();
  expect(textOf(link)).not.toMatch(/secret/i);
  expect(JSON.parse(textOf(link)).project.files).toEqual({ "mine.ts": MINE, "helpers.ts": HELPER });
  await student.page.evaluate((hash) => location.replace(hash), link);
  await expect.poll(student.code).toBe(MINE);
  expect(await student.judge("Grade")).toBe("failed");

  const author = await explore();
  for (const _ of [1, 2]) {
    await author.press("Share");
    await expect.poll(() => author.page.textContent("#notice")).toContain("so they stay here");
    await author.press("Dismiss");
  }
  await author.press("Save");
  expect(await author.page.locator("dialog li b").allTextContents()).toEqual(["This file, task.ts"]);
});

test("in the full playground, neither a link nor a hand-in has the reference", async () => {
  const user = await playground();
  await user.choose("lcr assignment");
  expect(Object.keys(JSON.parse(textOf(await user.share())).project.files)).toEqual(["lcr.ts"]);
  const { stdout } = await ringleader(
    ["grade", "lcr", await user.save("Save the zip", "Hand in"), "--json"],
    folderWith(),
  );
  expect(JSON.parse(stdout).submissions).toMatchObject([{ status: "failed", score: 0 }]);
  await user.type('export { default } from "./specs/lcr/automaton.ts";');
  expect(await user.judge()).toBe("error");
});

test("a link and a zip from a kit of 0.1.0 open, and can be handed in", async () => {
  const folder = join(ROOT, "test/apps/playground/version-0.1.0");
  const user = await playground(readFileSync(join(folder, "link.txt"), "utf8"));
  await expect.poll(user.code).toContain("// old draft");
  await user.type("// newer");
  await user.openFiles(join(folder, "saved.zip"));
  await expect.poll(user.code).toContain("// old draft");
  const zip = await user.save("Save the zip", "Hand in");
  expect(Object.keys(filesIn(zip))).toEqual(["lcr.ts", "helpers.ts", "playground.json"]);
});
