import { run } from "ringleader";
import { expect, test } from "vitest";
import yoyo from "../../specs/yoyo/spec.ts";
import { range } from "../../src/model/base/arrays.ts";
import { showJson } from "../../src/report/step-text.ts";
import { Snapshot } from "../../src/trace/snapshot.ts";
import { sparseGraph } from "../support/stories.ts";
import { view } from "./browser.ts";

test("50 nodes fit without overlapping, and zooming in writes out their outputs", async () => {
  const { story } = await run(yoyo, { graph: sparseGraph(50), seed: 1 });
  const { page, count } = await view(story, { draw: yoyo.draw }, "#end");
  const pane = await page.locator("#network").boundingBox();
  const boxes = await page
    .locator("#network .body")
    .evaluateAll((all) => all.map((body) => body.getBoundingClientRect().toJSON()));
  expect(boxes).toHaveLength(50);
  for (const [i, box] of boxes.entries()) {
    expect(box.width).toBeGreaterThan(16);
    expect(
      Math.min(
        box.left - pane.x,
        box.top - pane.y,
        pane.x + pane.width - box.right,
        pane.y + pane.height - box.bottom,
      ),
    ).toBeGreaterThan(0);
    expect(boxes.slice(0, i).filter(({ x, y }) => Math.hypot(x - box.x, y - box.y) < box.width)).toEqual([]);
  }
  expect(await count("#network .caption")).toBe(1);
  for (const _ of range(3)) await page.keyboard.press("+");
  expect(await count("#network .caption")).toBe(50);
});

test("any step of thousands matches a replay, and only the steps in view are drawn", async () => {
  const ring = range(90)
    .map((node) => 90 - node)
    .join();
  const { story } = await run("async-lcr", { ring, seed: 1 });
  expect(story.steps.length).toBeGreaterThan(4000);
  const { page, seek, texts, count } = await view(story);
  for (const step of [story.steps.length - 1, 40, 3000]) {
    await seek(step);
    const snapshot = new Snapshot(story);
    for (const played of story.steps.slice(0, step + 1)) snapshot.play(played);
    expect(await texts("#outputs code")).toEqual(snapshot.outputs.map(showJson));
    expect((await texts("#in-flight code")).sort()).toEqual(
      snapshot.inFlight
        .flat()
        .map(({ message }) => showJson(message))
        .sort(),
    );
    expect(await count("#time *")).toBeLessThan(1000);
    const [pane, now] = await page.evaluate(() =>
      ["#time", "#time .now"].map((selector) =>
        document.querySelector(selector).getBoundingClientRect().toJSON(),
      ),
    );
    expect(Math.min(now.left - pane.left, pane.right - now.right)).toBeGreaterThan(0);
  }
});

test("on a ring of 50, the chosen node stays in view as it grows, and dragging pans", async () => {
  const { story } = await run("async-lcr", { ring: range(50).join(), seed: 1 });
  const { page, nodes, count } = await view(story, {}, "#60");
  const [node, pane] = ['#network [data-actor="30"] .body', "#network"].map((each) => page.locator(each));
  const isIn = async (inner, outer) => {
    const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
    return a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height;
  };
  const small = await node.boundingBox();
  await page.click('#network [data-actor="30"]');
  expect(await isIn(page.locator("#outputs .selected"), page.locator("#details"))).toBe(true);
  expect(await isIn(page.locator("#time .name.selected"), page.locator("#time"))).toBe(true);
  expect(await count("#time .arrow.chosen")).toBeGreaterThan(0);
  for (const _ of range(2)) await page.keyboard.press("+");
  const large = await node.boundingBox();
  expect([await isIn(node, pane), large.width > small.width]).toEqual([true, true]);
  await page.hover('#network [data-actor="30"]');
  await page.mouse.down();
  await page.mouse.move(large.x + large.width / 2 - 60, large.y + large.height / 2 + 40, { steps: 4 });
  await page.mouse.up();
  const dragged = await node.boundingBox();
  expect(Math.hypot(dragged.x - large.x + 60, dragged.y - large.y - 40)).toBeLessThan(3);
  expect(await nodes("chosen")).toEqual(["30"]);
  await page.keyboard.press("w");
  expect((await node.boundingBox()).y).toBeGreaterThan(dragged.y + 100);
});
