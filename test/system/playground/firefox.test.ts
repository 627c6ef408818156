import { join } from "node:path";
import { pathToFileURL } from "node:url";
// Playwright needs a patched Firefox, and Puppeteer drives the one that users have.
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { bundledGallery } from "../../../src/apps/playground/gallery.ts";
import { playgroundPage } from "../../../src/apps/playground/page.ts";
import { folderWith } from "../../support/cli.ts";
import { onPath } from "../../support/on-path.ts";

test("in Firefox, the page opens from the disk, and edits, checks, drives and reloads", async () => {
  const browser = await launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr"),
    defaultViewport: { width: 1280, height: 720 },
    extraPrefsFirefox: { "network.dns.disabled": true },
    timeout: 300_000,
  });
  onTestFinished(() => browser.close());
  const [page] = await browser.pages();
  page.setDefaultTimeout(300_000);
  const folder = folderWith({ "playground.html": playgroundPage({ gallery: bundledGallery() }) });
  await page.goto(pathToFileURL(join(folder, "playground.html")).href);

  const texts = (selector, frame = page) =>
    frame.$$eval(selector, (all) => all.map((each) => each.textContent));
  const inViewer = async (selector) => texts(selector, await (await page.$("#viewer")).contentFrame());
  const click = (selector) => page.locator(selector).click();
  const settled = () => page.waitForSelector('#driving[aria-busy="false"]');

  await click("#check");
  await expect.poll(() => texts("#outcome b")).toEqual(["violated"]);
  await expect.poll(() => inViewer("#network .node:has(.guilty) .uid")).toEqual(["1", "2"]);

  await click("#tabs ::-p-text(automaton.ts)");
  await click(".cm-line::-p-text(state.status =)");
  for (const key of ["Home", ...Array("if (seen ".length).fill("ArrowRight"), "Delete"])
    await page.keyboard.press(key);
  await page.keyboard.type("==");
  await click("#check");
  await expect.poll(() => texts("#outcome b")).toEqual(["holds"]);

  await click("#drive");
  for (const step of [1, 2]) {
    await settled();
    await click(`#moves button::-p-text(node ${step})`);
    await expect.poll(() => inViewer("#position")).toEqual([`event ${step} of ${step}`]);
  }
  await page.reload();
  await settled();
  await expect.poll(() => inViewer("#position")).toEqual(["event 2 of 2"]);
  expect(await texts(".cm-line")).toContain('    if (seen === node.uid) state.status = "leader";');
});
