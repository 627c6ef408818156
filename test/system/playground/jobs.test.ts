import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { folderWith, ROOT, ringleader } from "../../support/cli.ts";
import { inFull } from "../../support/size.ts";
import { FIRST_BUG, playground } from "./playground.ts";

const inWake = (statement) => FIRST_BUG.replace("node.send(0, node.uid);", statement);
const FIXED = FIRST_BUG.replace("seen >= node.uid", "seen === node.uid");

test("one press draws a counterexample, and mending the bug makes it hold", async () => {
  const user = await playground();
  expect(await user.judge()).toBe("violated");
  await expect
    .poll(() => user.viewer.locator("#network .node:has(.guilty) .uid").allTextContents())
    .toEqual(["1", "2"]);
  expect(await user.judge("Fuzz")).toBe("violated");
  await expect.poll(() => user.viewer.locator("#setting").textContent()).toMatch(/^ring 1,2 /);
  await user.press("automaton.ts");
  await user.type(FIXED);
  expect(await user.judge()).toBe("holds");
  expect(await user.page.locator("#run-tab").count()).toBe(0);
});

test("the editor completes the API, and marks type errors, syntax errors and exceptions at their line", async () => {
  const user = await playground("", {}, { checksTypes: true });
  const { page } = user;
  const marked = () =>
    page.locator(".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)").allTextContents();
  await user.type(inWake('node.send(0, "text");'));
  await expect.poll(marked).toEqual(['    node.send(0, "text");']);
  await page.getByText("node.send(0, seen);").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" node.broa");
  await expect.poll(() => page.locator(".cm-completionLabel").allTextContents()).toEqual(["broadcast"]);

  await user.type(inWake("node.send(0 node.uid);"));
  expect(await user.judge()).toBe("error");
  expect(await page.innerText("#results")).toContain("automaton.ts:12:17");
  await user.type(inWake("throw new Error('mine');"));
  expect(await user.judge()).toBe("violated");
  await user.press("Go to line 12");
  await expect.poll(marked).toEqual(["    throw new Error('mine');"]);
});

test("Stop ends code that never returns, and an endless loop is an error by itself", async () => {
  const user = await playground();
  await user.type(inWake('console.log("spinning"); /(a+)+b/.test("a".repeat(99));'));
  await user.press("Check");
  await user.page.getByText("What your code logged").waitFor();
  await user.press("Stop");
  expect(await user.page.textContent("#outcome b")).toBe("inconclusive");
  await user.type(inWake("for (;;) try { while (true); } catch {}"));
  expect(await user.judge()).toBe("error");
  expect(await user.page.innerText("#results")).toMatch(
    /automaton\.ts:12:\d+: in wake .*Does a loop never end/,
  );
});

test("a draft survives a reload, and opens again from its files", async () => {
  const user = await playground();
  await user.type(FIXED);
  await user.page.reload();
  expect(await user.code()).toBe(FIXED);
  const [file, zip] = [await user.save("This file"), await user.save("All the files")];
  const unpacked = folderWith(unzipSync(readFileSync(zip)));
  expect(await ringleader(["check", "examples/first-bug/spec.ts"], unpacked)).toMatchObject({ code: 0 });

  await user.type("// newer");
  writeFileSync(file, Buffer.from(`\ufeff${FIXED.replaceAll("\n", "\r\n")}`, "utf16le"));
  for (const path of [file, zip]) {
    await user.choose("first-bug");
    await user.openFiles(path);
    await expect.poll(user.code).toBe(FIXED);
    expect(await user.judge()).toBe("holds");
  }
  await user.choose("first-bug");
  expect(await user.code()).toBe("// newer");
});

test("a run is driven on a drawn network, undone, branched, saved, replayed and opened", async () => {
  const user = await playground();
  const { page, viewer } = user;
  const position = () => viewer.locator("#position").textContent();
  await user.choose("async-lcr");
  await user.press("Network");
  await page.check("text=One-way links");
  for (const _ of [1, 2, 3]) await user.press("Add a node");
  for (const uid of [1, 3, 3, 2, 2, 1]) await user.press(`Node ${uid}`);
  expect(await page.inputValue("#network")).toBe("1>3 3>2 2>1");
  await user.press("Drive on it");
  await user.settled();
  await user.move("Wake node 3");
  await viewer.locator('#network [data-actor]:has(.uid:text-is("2"))').click();
  await page.press("#menu button", "Enter");
  await expect.poll(position).toBe("event 2 of 2");
  await user.settled();
  await viewer.locator('.message[data-way="3 2"]').click();
  await expect.poll(() => viewer.locator("#step").innerText()).toContain("node 2 receives 3 from node 3");
  await user.settled();
  await user.press("Undo");
  await expect.poll(position).toBe("event 2 of 2");
  await user.settled();
  await user.press("Find a failure from here");
  expect(await page.textContent("#answer p")).toMatch(/^No run from here/);

  const passing = await user.save("The run");
  expect(await ringleader(["replay", passing], dirname(passing))).toMatchObject({ code: 0 });
  await user.press("Allow a loss");
  await user.move("Lose 3 from node 3");
  expect(await page.textContent("#answer")).toBe("");
  expect(await page.textContent("#driving")).toContain("up to 1 message lost, but Check has no faults");
  await user.press("Find a failure from here");
  await expect.poll(() => viewer.locator("#verdict").textContent()).toContain("Broken");
  const failing = await user.save("The run");
  expect(await ringleader(["replay", failing], dirname(failing))).toMatchObject({ code: 1 });

  await user.choose("lcr");
  await user.openFiles(failing);
  await expect.poll(() => page.textContent("#gallery b")).toBe("async-lcr");
  await viewer.locator("#slider").fill("2");
  await user.press("Drive from here");
  await user.move("Deliver 3 from node 3");
  await expect.poll(position).toBe("event 3 of 3");
});

test.each([
  ["raft-forgotten-vote-one-leader-a-term-37e4f2a5", "one leader a term"],
  ["ricart-agrawala-ties-wait-no-starvation-6b667c3f", "no starvation"],
  ...inFull(
    ["token-ring-too-few-states-it-settles-on-one-token-6323fd26", "it settles on one token"],
    ["phase-king-too-many-traitors-agreement-b6cd784f", "agreement"],
    ["abd-no-write-back-an-atomic-register-73a967bc", "an atomic register"],
  ),
])(
  "%s opens beside its code, and its failure is found again from the step before",
  async (stem, property) => {
    const user = await playground();
    await user.openFiles(join(ROOT, `counterexamples/${stem}.json`));
    await user.press("Drive from here");
    await user.settled();
    expect(await user.page.locator("#standings .broken b").allTextContents()).toContain(property);
    await user.viewer.locator("#back").click();
    await user.page.getByText("Branch off after").waitFor();
    await user.settled();
    await user.press("Find a failure from here");
    await user.page.getByText("What happens next?").waitFor();
    expect(await user.viewer.locator("#verdict").textContent()).toContain(property);
  },
);

test("a link holds the code, the network and the run, runs nothing, and replaces no draft", async () => {
  const sender = await playground();
  const code = `console.log("it ran");\n${FIRST_BUG}`;
  await sender.type(code);
  await sender.press("Network");
  await sender.page.fill("#network", "5,7");
  await sender.press("Check on it");
  await sender.page.waitForSelector("#outcome");
  await sender.press("Share");
  await expect.poll(() => sender.page.inputValue("#link")).toContain("#");
  const { hash } = new URL(await sender.page.inputValue("#link"));

  const user = await playground();
  const { page } = user;
  await user.type("// mine");
  const follow = (to) => page.evaluate((to) => location.replace(to), to).then(() => page.reload());
  await follow(hash.slice(0, -20));
  expect(await page.textContent("#notice p")).toContain("damaged or cut short");
  expect(await user.code()).toBe("// mine");
  await follow(hash);
  await expect.poll(() => user.viewer.locator("#setting").textContent()).toMatch(/^ring 5,7 /);
  expect(await page.textContent("#side")).not.toContain("it ran");
  await user.judge();
  expect(await page.textContent("#side")).toMatch(/On ring 5,7.*it ran/s);
  await user.press("automaton.ts");
  expect(await user.code()).toBe(code);
  await user.type("// theirs, edited");
  await user.choose("first-bug");
  expect(await user.code()).toBe("// mine");
});

test("a file that is not ours gets a message, and changes nothing", async () => {
  const user = await playground();
  const folder = folderWith({ "a.json": '{"format":', "b.zip": "PK", "c.png": "" });
  for (const name of ["a.json", "b.zip", "c.png"]) {
    await user.openFiles(join(folder, name));
    await expect.poll(() => user.page.textContent("#notice .error")).toContain(name);
  }
  expect(await user.code()).toBe(FIRST_BUG);
});
