import { check, cluster, machine, synchronous, terminates } from "ringleader";
import { expect, test } from "vitest";
import swappedWrites from "../../examples/peterson-lock/swapped-writes.ts";
import { endlessToken, failureOf, twoLeaders, wholeRun } from "../support/stories.ts";
import { TABLET, view } from "./browser.ts";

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
  await stopClock(page);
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
  expect(await texts(".remark, h2 small")).toEqual([
    "time 2 round the loop",
    "↻ This repeats for ever, in a loop from event 3 to 4.",
  ]);
  await page.keyboard.press("ArrowLeft");
  expect(await texts(".remark, h2 small")).toEqual([]);
});

test("a loop of one step goes round too", async () => {
  const automaton = machine({ start: () => [0], next: () => [["tick", 1]] });
  const story = await failureOf({ automaton, properties: [terminates()] });
  const { page, texts } = await view(story, {}, "#end");
  expect(await page.getAttribute("#next", "aria-disabled")).toBe("false");
  await page.click("#next");
  await page.click("#next");
  expect(await texts("h2 small")).toEqual(["time 3 round the loop"]);
});

test("Space plays after a click on a button, and presses a button that the keyboard is on", async () => {
  const { page, step, texts } = await view(await twoLeaders());
  await stopClock(page);
  await page.click("#next");
  await page.keyboard.press("Space");
  expect([await step(), await texts("#play")]).toEqual([1, ["Pause"]]);
  await page.locator("#next").press("Space");
  expect([await step(), await texts("#play")]).toEqual([2, ["Play"]]);
});

test("a click on a node that straddles a step of the player is not lost", async () => {
  const { page, nodes } = await view(await twoLeaders());
  await stopClock(page);
  await page.keyboard.press("Space");
  await page.hover('#network [data-actor="1"]');
  await page.mouse.down();
  await page.clock.runFor(2000);
  await page.mouse.up();
  expect(await nodes("chosen")).toEqual(["2"]);
});

test("a reload keeps the step", async () => {
  const { page, step, seek } = await view(await twoLeaders());
  await seek(4);
  await page.waitForURL(/#4$/);
  await page.reload();
  expect(await step()).toBe(4);
});

test("the keyboard alone chooses a node, and keeps its focus from step to step", async () => {
  const { page, nodes, step } = await view(await twoLeaders());
  const focused = () => page.evaluate(() => document.activeElement.getAttribute("aria-label"));
  for (let tabs = 0; tabs < 20 && (await focused()) !== "node 2"; tabs++) await page.keyboard.press("Tab");
  for (const key of ["Enter", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  expect([await focused(), await nodes("chosen"), await step()]).toEqual(["node 2", ["2"], 2]);
  const chosen = [];
  for (const key of "nnp") {
    await page.keyboard.press(key);
    chosen.push(...(await nodes("chosen")));
  }
  expect(chosen).toEqual(["1", "3", "1"]);
});

test("on a tablet, taps move and choose, and the buttons fit a finger", async () => {
  const { page, nodes, step } = await view(await twoLeaders(), {}, "", TABLET);
  await page.tap("#next");
  await page.tap('#network [data-actor="2"]');
  expect([await step(), await nodes("chosen")]).toEqual([1, ["1"]]);
  for (const button of await page.locator("nav button, #zoom button").all()) {
    const { width, height } = await button.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  }
});

test("a clicker steps through a lecture, which ends in the verdict and outlasts F5 and a reload", async () => {
  const { page, step } = await view(await twoLeaders(), { notes: ["From earlier code."] });
  const shown = () => page.locator(":is(.note, #verdict, #time, #step p):visible").allTextContents();
  await page.keyboard.press("Shift+L");
  const visited = [];
  for (const key of [
    "PageDown",
    "ArrowDown",
    "ArrowRight",
    "PageUp",
    "ArrowUp",
    "ArrowLeft",
    "End",
    "ArrowUp",
  ]) {
    await page.keyboard.press(key);
    visited.push(await step());
  }
  expect(visited).toEqual([1, 2, 3, 2, 1, 0, 5, 4]);
  // A headless browser does not reload on F5, so this asks whether the page would let it.
  const wouldReload = () => dispatchEvent(new KeyboardEvent("keydown", { key: "F5", cancelable: true }));
  expect(await page.evaluate(wouldReload)).toBe(false);
  await page.waitForURL(/#4-lecture$/);
  await page.reload();
  expect(await shown()).toEqual(["From earlier code.", expect.stringMatching(/^node \d /)]);
  await page.keyboard.press("PageDown");
  expect(await shown()).toContain("✗ Broken: at most one leader");
  const { width, height } = await page.locator("#network").boundingBox();
  expect(width * height).toBeGreaterThan(0.7 * 1280 * 720);
  await page.keyboard.press("Escape");
  expect([await page.isVisible("#time"), await step()]).toEqual([true, 5]);
  // Escape in real full screen never reaches the page.
  await page.click("#lecture");
  await page.waitForFunction(() => document.fullscreenElement);
  await page.evaluate(() => document.exitFullscreen());
  await page.waitForSelector("#time");
});

test("a lecture sums up a long round by what changes at each node", async () => {
  const automaton = synchronous({
    start: () => 0,
    msgs: (seen, _, { uid }) => (seen === 0 ? uid : null),
    trans: (seen, inbox) => seen || Math.max(...inbox),
    output: (seen) => ({ seen }),
  });
  const { page, texts } = await view(await wholeRun({ automaton, scope: cluster(8) }), {}, "#1-lecture");
  const news = ["at nodes 1, 2, 3, 4, 5, 6, 7", "seen: 8", "at node 8", "seen: 7"];
  expect(await texts("#step li > *")).toEqual(news);
  await page.keyboard.press("n");
  expect(await texts("#step li > *")).toEqual([expect.stringMatching(/^node 1 sends 1 to /), ...news]);
});

test("a lecture shows a machine's fields, and the lanes of its processes at 20 px", async () => {
  const { page } = await view(
    (await check(swappedWrites)).properties[0].counterexample.story,
    {},
    "#end-lecture",
  );
  expect(await page.isVisible("#fields .changed")).toBe(true);
  const sizes = await page
    .locator("#time text")
    .evaluateAll((all) =>
      all.map((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a),
    );
  expect([sizes.length > 4, Math.min(...sizes) >= 20]).toEqual([true, true]);
});

test("in a small window the step buttons are in view, and the diagram can give up its room", async () => {
  const { page } = await view(await twoLeaders(), {}, "", { viewport: { width: 1024, height: 500 } });
  const box = (selector) => page.locator(selector).boundingBox();
  const before = await box("#network");
  await page.click("#diagram");
  expect((await box("#network")).height).toBeGreaterThan(before.height + 100);
  for (const width of [1024, 650]) {
    await page.setViewportSize({ width, height: 500 });
    const nav = await box("nav");
    expect([nav.x + nav.width <= width, nav.y + nav.height <= 500]).toEqual([true, true]);
  }
});

async function stopClock(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
}
