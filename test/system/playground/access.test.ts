import axe from "axe-core";
import { expect, test } from "vitest";
import { inFull } from "../../support/size.ts";
import { PHONE, TABLET } from "../browser.ts";
import { playground } from "./playground.ts";

test.each([
  ["light", {}],
  ["a dark phone", { ...PHONE, colorScheme: "dark" }],
  ...inFull(["dark", { colorScheme: "dark" }], ["a tablet", TABLET], ["a phone", PHONE]),
])("%s: axe finds nothing wrong, and nothing is wider than the screen", async (_, screen) => {
  const user = await playground("", screen);
  const { page } = user;
  await page.evaluate(axe.source);
  const look = async () => {
    // The viewer in the frame has tests of its own.
    const { violations, passes } = await page.evaluate("axe.run({ preload: false, iframes: false })");
    expect.soft(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain("color-contrast");
    expect.soft(await page.evaluate("document.documentElement.scrollWidth")).toBe(page.viewportSize().width);
  };
  await look();
  await user.judge();
  await look();
  await user.press("Drive from here");
  await user.settled();
  await user.press("Allow a crash");
  await user.move("Crash");
  await look();
  for (const name of [/^Gallery/, "New", "Project", "Network", "Open", "Save", "Share"]) {
    await user.press(name);
    if (name === "Network") await user.press("Ring");
    await look();
    await page.keyboard.press("Escape");
  }
});

test("the keyboard alone checks, leaves the editor, and drives a run to its failure", async () => {
  const { page, settled, viewer } = await playground();
  const tabTo = async (selector) => {
    for (
      let presses = 0;
      !(await page.evaluate((each) => document.activeElement.matches(each), selector));
      presses++
    ) {
      expect(presses).toBeLessThan(80);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(".cm-content");
  await page.keyboard.press("Escape");
  await tabTo("#drive");
  await page.keyboard.press("Enter");
  await settled();
  await tabTo("#moves button");
  while ((await page.locator("#standings .broken").count()) === 0) {
    expect(await page.evaluate("document.activeElement.dataset.kind")).toMatch(/wake|receive/);
    await page.keyboard.press("Enter");
    await settled();
  }
  await page.keyboard.press("Control+Enter");
  expect(await page.textContent("#outcome b")).toBe("violated");
  await expect.poll(() => viewer.locator("#setting").textContent()).toMatch(/^ring 1,2 /);
});

test("the switch turns the page and the viewer dark", async () => {
  const user = await playground();
  await user.judge();
  await user.press("Switch between light and dark");
  const brightest = (locator) =>
    locator.evaluate((each) => Math.max(...getComputedStyle(each).backgroundColor.match(/\d+/g).map(Number)));
  await expect.poll(() => brightest(user.page.locator("#side"))).toBeLessThan(64);
  await expect.poll(() => brightest(user.viewer.locator("#stage"))).toBeLessThan(64);
});
