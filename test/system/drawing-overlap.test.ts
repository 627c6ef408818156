import { run } from "ringleader";
import { expect, test } from "vitest";
import yoyo from "../../specs/yoyo/spec.ts";
import lazy from "../../specs/yoyo-lazy/spec.ts";
import { range } from "../../src/model/base/arrays.ts";
import { falseLemma, staleRead, twiceDown } from "../report/viewer/stories.ts";
import { across } from "../support/size.ts";
import { faultyRound, sparseGraph } from "../support/stories.ts";
import { PHONE, view } from "./browser.ts";

const LECTURE = "1-4 2-4 2-5 3-5 3-6 4-6";
const clique = (n) => range(n).flatMap((a) => range(a).map((b) => `${b + 1}-${a + 1}`));
const runOf = (spec, graph) => async () => (await run(spec, { graph, seed: 1 })).story;

/** Runs in the page: at each step, the labels that the browser lays over another label, a node or an event. */
function overlaps() {
  const slider = document.querySelector("input");
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)].map((each) => ({
      name: each.textContent || each.getAttribute("class"),
      box: each.getBoundingClientRect(),
    }));
  const shared = (a, b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 0.5;
  const found = [];
  let labels = 0;
  for (let step = 0; step <= Number(slider.max); step++) {
    slider.value = String(step);
    slider.dispatchEvent(new Event("input"));
    for (const [words, marks] of [
      ["#network :is(.caption, .message, .weight, .port)", "#network :is(.body, .halo, .badge)"],
      ["#time :is(.says, .tick)", "#time :is(.event, .badge, .restart, .crash)"],
    ]) {
      const [own, others] = [boxes(words), boxes(marks)];
      labels += own.length;
      for (const [i, { name, box }] of own.entries()) {
        const covered = [...own.slice(0, i), ...others].filter((other) => shared(box, other.box));
        found.push(...covered.map((other) => `step ${step}: ${name} covers ${other.name}`));
      }
    }
  }
  return { found, labels };
}

const SCREENS = [
  ["1280x720", {}],
  ["1920x1080", { viewport: { width: 1920, height: 1080 } }],
  ["a phone", PHONE],
];

const RUNS = [
  ["Yo-Yo", runOf(yoyo, LECTURE), yoyo.draw],
  ["Yo-Yo on a path", runOf(yoyo, "1-5 2-4 3-4 3-5"), yoyo.draw],
  ["Yo-Yo on a complete graph of 6", runOf(yoyo, clique(6).join(" ")), yoyo.draw],
  ["Yo-Yo on 20 nodes", runOf(yoyo, sparseGraph(20)), yoyo.draw],
  ["the false lemma", falseLemma, lazy.draw],
  ["FloodMax on a complete graph of 6", runOf("floodmax", clique(6).join(" "))],
  ["weights", runOf("bellman-ford", clique(5).join(" "))],
  ["faults in a round", faultyRound],
  ["restarts", twiceDown],
  ["operations", staleRead],
];

for (const [[name, make, draw], [where, screen]] of across(RUNS, SCREENS)) {
  test(`on ${where}, no label covers another or a node in ${name}`, async () => {
    const story = await make();
    const { page } = await view(story, { draw }, "", screen);
    // The second time, a node is chosen, which adds its ports and messages.
    for (const _ of range(2)) {
      const { found, labels } = await page.evaluate(overlaps);
      expect(found).toEqual([]);
      expect(labels).toBeGreaterThan(3 * story.steps.length);
      await page.keyboard.press("n");
    }
  });
}

test("at 1280x720, Yo-Yo shows every message and the whole step, and a receipt is at its receiver", async () => {
  const story = await runOf(yoyo, LECTURE)();
  const { page, seek, count, texts } = await view(story, { draw: yoyo.draw });
  const box = (selector) => page.locator(selector).boundingBox();
  const gap = (a, b) =>
    Math.hypot(a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2);
  for (const [step, { event, actions }] of story.steps.entries()) {
    if (step === 0) continue;
    await seek(step);
    const receipts = event === "receive" ? 1 : 0;
    expect(await count("#network .pill text")).toBe((await count("#in-flight tr")) + receipts);
    expect((await texts("#network .pill text")).join()).not.toContain("…");
    expect(await page.locator("#step").evaluate((pane) => pane.scrollHeight - pane.clientHeight)).toBe(0);
    const [list, pane] = [await box("#in-flight"), await box("#details")];
    expect(list.y + list.height).toBeLessThan(pane.y + pane.height);
    if (receipts === 0) continue;
    const mark = "#network .message:is(.delivered, .ignored)";
    const sender = (await page.getAttribute(mark, "data-way")).split(" ")[0];
    const [from, to] = [story.network.uids.indexOf(Number(sender)), actions[0].node].map((node) =>
      box(`#network [data-actor="${node}"] .body`),
    );
    expect(gap(await box(mark), await to)).toBeLessThan(gap(await box(mark), await from));
  }
});

test("on a phone, the step's text and the picture are on the first screen", async () => {
  const { page } = await view(await runOf(yoyo, LECTURE)(), { draw: yoyo.draw }, "#14", PHONE);
  const controls = await page.locator("nav").boundingBox();
  for (const selector of ["#step li", "#network"]) {
    const { y, height } = await page.locator(selector).boundingBox();
    expect(y + height).toBeLessThan(controls.y);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
