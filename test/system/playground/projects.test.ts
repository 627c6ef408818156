// A project of one's own: made, named, kept, sent, and never lost.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { inBuild } from "../../support/build.ts";
import { folderWith, ROOT } from "../../support/cli.ts";
import { FIRST_BUG, playground, secondTab } from "./playground.ts";

const tabs = ({ page }) => page.locator("#tabs > button[title$='.ts']").allTextContents();
const named = ({ page }) => page.textContent("#gallery b");

async function startFrom(user, template, name) {
  await user.press("New");
  await user.page.keyboard.type(name);
  await user.press(new RegExp(`^${template} `));
}

test("each template holds, and a project and its files are named, renamed, chosen and deleted", async () => {
  const user = await playground();
  const { page } = user;
  for (const template of ["Rounds", "Machine", "Messages"]) {
    await startFrom(user, template, `My ${template}`);
    expect([await named(user), await user.judge()]).toEqual([`My ${template}`, "holds"]);
  }
  await user.press("spec.ts");
  const stricter = (await user.code()).replace("waiting >= 0", "waiting === 0");
  await user.answer("Add a file", "strict");
  await user.type(stricter);
  await user.press("Check this spec");
  await expect.poll(() => page.textContent("#outcome")).toMatch(/^Check: violated/);

  await user.press("Project");
  await user.answer("Rename automaton.ts", "ping");
  await user.answer("Delete spec.ts");
  await user.answer("Rename strict.ts", "two  spaces");
  for (const index of [0, 1]) await page.getByLabel("The spec that is checked").selectOption({ index });
  await user.answer("Rename the project", "Pings");
  await page.reload();
  expect([await named(user), await tabs(user), await user.judge()]).toEqual([
    "Pings",
    ["ping.ts", "two  spaces.ts"],
    "violated",
  ]);

  await page.click("#gallery");
  await user.answer("Delete My Rounds");
  await user.answer("Rename My Machine", "Lock");
  expect(await page.locator("#drafts b").allTextContents()).toEqual(["Lock", "Pings"]);
  await page.fill("input[type=search]", "no such thing");
  expect(await page.innerText("dialog")).toContain("Nothing matches");
});

test("faults and branches survive Check, a reload, a link and a zip, whose command gives the page's verdict", async () => {
  const user = await playground();
  const { page } = user;
  await startFrom(user, "Messages", "Pings");
  await user.press("Network");
  await page.fill("#network", "1-2 2-3");
  await page.getByLabel("crashes").fill("1");
  await user.press("Drive on it");
  await user.settled();
  for (const words of ["Wake node 1", "Wake node 2", "Crash node 1"]) await user.move(words);
  for (const _ of [1, 2]) await page.keyboard.press("ArrowLeft");
  await page.getByText("Branch off after step 1").waitFor();
  await user.settled();
  await user.move("Wake node 3");
  const branches = ["Run 1: 3 events", "Run 2: 2 events"];
  expect(await user.runs()).toEqual(branches);

  await page.reload();
  await user.settled();
  expect([await user.runs(), await user.viewer.locator("#position").textContent()]).toEqual([
    branches,
    "event 2 of 2",
  ]);
  const [link, zip] = [await user.share(), await user.save("All the files")];
  expect([await user.judge(), await user.runs()]).toEqual(["violated", branches]);
  const printed = await page.textContent("#results pre");

  const files = unzipSync(readFileSync(zip));
  const folder = folderWith(files);
  const commands = readFileSync(join(folder, "COMMANDS.txt"), "utf8").replaceAll(
    "npx ringleader",
    `node ${inBuild("cli/main.js")}`,
  );
  const output = String(execSync(commands, { cwd: folder, env: { ...process.env, NO_COLOR: "1" } }));
  const timeless = (text) => text.replace(/[\d.]+ s\)/, "s)");
  expect(timeless(output)).toContain(timeless(printed).split("\n").slice(0, 4).join("\n"));
  expect(output.match(/breaks no property so far/g)).toHaveLength(2);

  const inFolder = Object.entries(files).map(([path, bytes]) => [`pings/${path}`, bytes]);
  const rezipped = join(folderWith({ "again.zip": zipSync(Object.fromEntries(inFolder)) }), "again.zip");
  const other = await playground();
  const paste = async () => {
    await other.press("Open");
    await other.page.fill("#address", `(see ${link}).`);
    await other.press("Open the link");
  };
  for (const open of [paste, () => other.openFiles(rezipped)]) {
    await other.choose("lcr");
    await open();
    await expect.poll(() => named(other)).toBe("Pings");
    await other.page.reload();
    expect([await named(other), await other.runs()]).toEqual(["Pings", branches]);
    expect(await other.page.innerText("#runs")).not.toMatch(/changed|recorded/);
  }
  expect(await other.judge()).toBe("violated");
});

test("two tabs neither undo nor delete each other's work", async () => {
  const first = await playground();
  const second = await secondTab(first);
  await second.page.getByText("node.send(0, seen);").click();
  await second.page.keyboard.press("End");
  const mine = `// mine\n${FIRST_BUG}`;
  await first.type(mine);
  await expect.poll(second.code).toBe(mine);
  await second.page.keyboard.press("Control+z");
  await second.page.keyboard.type(" // here");
  const both = mine.replace("node.send(0, seen);", "$& // here");
  await expect.poll(first.code).toBe(both);

  await first.press("Project");
  await first.answer("Back to the original");
  await expect.poll(() => second.page.textContent("#notice")).toContain("kept as a copy");
  await second.page.reload();
  expect([await first.code(), await named(second), await second.code()]).toEqual([
    FIRST_BUG,
    "first-bug (copy)",
    both,
  ]);

  // A tab that was frozen has missed what another stored.
  await second.page.evaluate(() => {
    const key = Object.keys(localStorage).find((each) => each.includes("draft:own"));
    localStorage.setItem(key, localStorage.getItem(key).replace("// mine", "// theirs"));
  });
  await second.type("// stale");
  await first.press(/^first-bug \(copy\) Begun/);
  expect([await first.code(), await second.code()]).toEqual([
    both.replace("// mine", "// theirs"),
    "// stale",
  ]);
});

test("a failure leaves the keyboard with someone who is typing, and says wherever it goes that it is out of date", async () => {
  const user = await playground();
  const { page } = user;
  await page.focus(".cm-content");
  await page.keyboard.press("Control+Enter");
  await page.waitForSelector("#outcome");
  await page.keyboard.press("Tab");
  await page.keyboard.type("// still here ");
  expect(await user.code()).toBe(`  // still here ${FIRST_BUG}`);
  await user.press("Run");
  await expect
    .poll(() => user.viewer.locator("header").innerText())
    .toMatch(/Earlier run.*The code has changed/s);
  await user.press("Save");
  expect(await page.innerText("dialog")).toContain("The code has changed");
  await user.press("Close");
  const link = await user.share();
  await user.choose("lcr");
  await page.evaluate((hash) => location.replace(hash), link);
  await expect.poll(() => named(user)).toBe("first-bug");
  await expect
    .poll(() => user.viewer.locator("header").innerText())
    .toMatch(/Earlier run.*The code has changed/s);

  // A failure that is taken over is kept, though no move has been made in it.
  await user.choose("first-bug");
  await user.judge();
  await user.press("Drive from here");
  await user.settled();
  expect(await user.runs()).toEqual(["Run 1: 5 events"]);
});

test("an error's advice is followed with one press, and a handout is a page", async () => {
  const user = await playground();
  const { page } = user;
  await user.choose("lcr");
  await user.press("Network");
  await user.press("Star");
  await user.press("Check on it");
  await user.press("family graphs, under Network");
  await user.press("Check on it");
  await expect.poll(() => page.innerText("#results")).toContain("On graph 1-2 1-3 1-4 1-5");

  // An assignment has this spec's files too, but the command must check these ones.
  await user.choose("yoyo");
  await user.press("Save");
  expect(await page.textContent("#command")).toBe("npx ringleader check ./specs/yoyo/spec.ts");
  await user.press("Close");
  await user.press("Network");
  for (const name of ["Ring", "Node 1", "Node 2", "Drive on it"]) await user.press(name);
  await user.settled();
  for (const words of ["Wake node 1", "Wake node 2"]) await user.move(words);

  await user.choose("lcr assignment");
  await user.press("lcr.md");
  expect(await page.locator("#handout h1").count()).toBe(1);
  await user.press("Save");
  expect(await page.textContent("#command")).toBe("npx ringleader check lcr --automaton ./lcr.ts");
  await user.press("Close");

  // The gallery's own code labels a stored run unasked.
  await user.choose("yoyo");
  await user.press("Run");
  await expect.poll(() => user.viewer.locator("#network").textContent()).toContain("hello(2)");
});

test("the drafts and the zip of 0.1.0 open", async () => {
  const folder = join(ROOT, "test/apps/playground/version-0.1.0");
  const user = await playground();
  const { page } = user;
  const stored = JSON.parse(readFileSync(join(folder, "storage.json"), "utf8"));
  // It is as if the gallery's spec had changed since.
  const key = "ringleader:draft:gallery:first-bug";
  stored[key] = stored[key].replace("someone is elected", "an older name");
  await page.evaluate((all) => Object.assign(localStorage, all), stored);
  await user.choose("first-bug");
  await user.press("spec.ts");
  expect(await user.code()).toContain("an older name");
  const fromList = (place) => async () => {
    await page.click("#gallery");
    await page.locator("#drafts li > button").nth(place).click();
  };
  for (const open of [fromList(0), fromList(1), () => user.openFiles(join(folder, "project.zip"))]) {
    await user.choose("lcr");
    await open();
    await expect.poll(user.code).toMatch(/^\/\/ old edit\n/);
    await user.press("notes.ts");
    expect(await user.code()).toBe("// old notes\n");
  }
});
