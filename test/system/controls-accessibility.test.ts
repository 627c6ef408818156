import axe from "axe-core";
import { expect, test } from "vitest";
import lazy from "../../specs/yoyo-lazy/spec.ts";
import { falseLemma, liar, staleRead, twiceDown } from "../report/viewer/stories.ts";
import { across } from "../support/size.ts";
import { endlessToken, faultyRound, jugs } from "../support/stories.ts";
import { PHONE, view } from "./browser.ts";

const SCREENS = [
  ["light", {}],
  ["dark", { colorScheme: "dark" }],
  ["a phone", PHONE],
];

const RUNS = [twiceDown, staleRead, liar, faultyRound, endlessToken, jugs, falseLemma];

for (const [make, [where, screen]] of across(RUNS, SCREENS)) {
  test(`${where}: axe finds nothing wrong in ${make.name}`, async () => {
    const draw = make === falseLemma ? lazy.draw : undefined;
    const { page } = await view(await make(), { draw, notes: ["A note."] }, "#end", screen);
    await page.keyboard.press("n");
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate("axe.run({ preload: false })");
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`)).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain("color-contrast");
  });
}

test("the page is dark where the reader prefers it", async () => {
  const { page } = await view(await jugs(), {}, "", { colorScheme: "dark" });
  const colour = await page.locator("#stage").evaluate((stage) => getComputedStyle(stage).backgroundColor);
  expect(Math.max(...colour.match(/\d+/g).map(Number))).toBeLessThan(64);
});
