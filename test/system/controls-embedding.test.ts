import { expect, test } from "vitest";
import lazy from "../../specs/yoyo-lazy/spec.ts";
import { buildViewModel } from "../../src/report/viewer/build-view-model.ts";
import { falseLemma, staleRead } from "../report/viewer/stories.ts";
import { viewerPage } from "../support/page.ts";
import { faultyRound, jugs, twoLeaders } from "../support/stories.ts";
import { open, view } from "./browser.ts";

const show = (page, model, step) => page.evaluate((run) => showRun(...run), [model, step]);

test("a page that is given another run looks as that run's own page does", async () => {
  const { page } = await view(await twoLeaders(), { notes: ["Old."] }, "#end");
  for (const key of "n+") await page.keyboard.press(key);
  const parts = (shown) => Promise.all(["header", "main", "nav"].map((part) => shown.innerHTML(part)));
  for (const make of [jugs, falseLemma, staleRead, faultyRound]) {
    const [story, options] = [
      await make(),
      { title: make.name, draw: make === falseLemma ? lazy.draw : undefined },
    ];
    await show(page, buildViewModel(story, options), 1);
    const own = await view(story, options, "#1");
    const expected = await parts(own.page);
    await expect.poll(() => parts(page), { timeout: 30_000 }).toEqual(expected);
  }
});

test("a longer run on the same network keeps the chosen node, and a key still moves one step", async () => {
  const story = await twoLeaders();
  const { page, nodes, step } = await view({ ...story, steps: story.steps.slice(0, 2), failure: undefined });
  await page.keyboard.press("n");
  await page.evaluate((model) => showRun(model), buildViewModel(story, { title: "" }));
  await page.keyboard.press("ArrowLeft");
  expect([await nodes("chosen"), await step()]).toEqual([["3"], 4]);
});

test("in a sandboxed frame it takes runs from the page around it, and reports its step and view", async () => {
  const { page } = await open(
    '<!doctype html><iframe sandbox="allow-scripts" width="1200" height="680"></iframe>',
  );
  const first = viewerPage(await twoLeaders(), { title: "first" });
  const second = buildViewModel(await staleRead(), { title: "second" });
  const steps = await page.evaluate(
    ([html, model]) =>
      new Promise((done) => {
        const [frame, heard] = [document.querySelector("iframe"), []];
        addEventListener("message", ({ data }) => {
          if (heard.push(data.step) === 2) done(heard);
          else frame.contentWindow.postMessage({ type: "ringleader:show", model, step: 3 }, "*");
        });
        frame.srcdoc = html;
      }),
    [first, second],
  );
  expect(steps).toEqual([0, 3]);
  expect(await page.frameLocator("iframe").locator("h1, h2").allTextContents()).toEqual([
    "second",
    "Event 3",
  ]);
  await page.evaluate(() => {
    window.views = [];
    addEventListener("message", ({ data }) => data.type === "ringleader:lecture" && views.push(data.isOn));
  });
  await page.frameLocator("iframe").locator("#lecture").click();
  await page.keyboard.press("l");
  await expect.poll(() => page.evaluate("views")).toEqual([true, false]);
});
