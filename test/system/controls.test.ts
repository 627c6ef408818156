import { expect, test } from "vitest";
import { endlessToken, twoLeaders } from "../support/stories.ts";
import { view } from "./browser.ts";

test("buttons, keys and the slider move through the run, and stop at its ends", async () => {
  const { page, step, seek, texts } = await view(await twoLeaders());
  const visited = [];
  for (const key of [
    "ArrowLeft",
    "ArrowRight",
    "PageDown",
    "ArrowLeft",
    "End",
    "ArrowRight",
    "Home",
    "Shift+ArrowRight",
  ]) {
    await page.keyboard.press(key);
    visited.push(await step());
  }
  for (const button of ["#back", "#first", "#next", "#last", "#first", "#verdict"]) {
    await page.click(button);
    visited.push(await step());
  }
  expect(visited).toEqual([0, 1, 2, 1, 5, 5, 0, 5, 4, 0, 1, 5, 0, 5]);
  await seek(2);
  await page.locator("#slider").press("ArrowRight");
  expect(await texts("#position, h2")).toEqual(["Event 3", "event 3 of 5"]);
});

test("a step looks the same from either side", async () => {
  const { page, seek } = await view(await twoLeaders());
  await seek(3);
  const forwards = await page.innerHTML("main");
  await seek(5);
  expect(await page.innerHTML("main")).not.toBe(forwards);
  await seek(3);
  expect(await page.innerHTML("main")).toBe(forwards);
});

test("a click in the space-time diagram goes to that step", async () => {
  const { page, step, texts } = await view(await twoLeaders());
  const { x, y } = await page.locator('#time [data-step="4"]').boundingBox();
  await page.mouse.click(x, y + 70);
  expect(await step()).toBe(4);
  expect(await texts("#time .tick.current title")).toEqual(["Event 4"]);
});

test("playing runs to the end and stops", async () => {
  const { page, step, texts } = await view(await twoLeaders(), {}, "#3");
  expect(await step()).toBe(3);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.keyboard.press("Space");
  expect(await texts("#play")).toEqual(["Pause"]);
  await page.clock.runFor(10_000);
  expect(await step()).toBe(5);
  expect(await texts("#play")).toEqual(["Play"]);
});

test("a click on a node shows its state and ports", async () => {
  const { page, texts } = await view(await twoLeaders(), {}, "#end");
  await page.click('#network [data-actor="1"]');
  expect(await texts("#outputs .state")).toEqual(['state { status: "leader" }']);
  expect(await texts("#network .port")).toEqual(["p0", "p0"]);
  await page.keyboard.press("Escape");
  expect(await texts("#outputs .state")).toEqual([]);
});

test("a loop is marked, and goes round again", async () => {
  const story = await endlessToken();
  const { page, step, texts, count } = await view(story, {}, "#end");
  expect(await texts("#conclusion")).toEqual(['✗ The run never ends, which breaks "terminates"']);
  expect(await count("#time .loop")).toBe(1);
  await page.keyboard.press("ArrowRight");
  expect(await step()).toBe(story.loopsTo + 1);
  await page.keyboard.press("ArrowLeft");
  expect(await texts(".remark")).toEqual(["↻ From here on it repeats for ever."]);
});
