// A verdict must not be taken for one on other code, and work must not be lost.
import { expect, test } from "vitest";
import { PHONE } from "../browser.ts";
import { FIRST_BUG, playground } from "./playground.ts";

const FIXED = FIRST_BUG.replace("seen >= node.uid", "seen === node.uid");

test("a verdict is marked once the code or the faults have changed", async () => {
  const user = await playground();
  const outcome = () => user.page.textContent("#outcome");
  await user.type(FIXED);
  await user.judge();
  await user.type(FIRST_BUG);
  expect(await outcome()).toMatch(/^Earlier check: holds/);
  await user.type(FIXED);
  expect(await outcome()).toMatch(/^Check: holds/);
  await user.press("Network");
  await user.page.getByLabel("crashes").fill("1");
  expect(await outcome()).toMatch(/^Earlier check: holds/);
});

test("importing the solution earns nothing, and an edited assignment or an unused file is pointed out", async () => {
  const user = await playground();
  const { page } = user;
  await user.choose("lcr assignment");
  await user.type('export { default } from "./specs/lcr/automaton.ts";');
  await user.press("spec.ts");
  await page.focus(".cm-content");
  await page.keyboard.insertText("// edited\n");
  page.once("dialog", (dialog) => dialog.accept("mine.ts"));
  await user.press("Add a file");
  await user.judge("Grade");
  expect(await page.textContent("#score")).toBe("0 of 100");
  expect(await page.textContent("#results")).toMatch(/Nothing imports \S*mine\.ts.*edited, in \S*spec\.ts/);
});

test("with the storage full, a draft lasts as long as the page, which warns until there is room", async () => {
  const user = await playground();
  const { page } = user;
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await user.type(FIXED);
  await user.choose("lcr");
  expect(await page.textContent("#notice")).toContain("will not keep your work");
  await page.evaluate(() => localStorage.clear());
  await user.type("// another");
  expect(await page.textContent("#notice")).toBe("");
  await page.reload();
  await user.choose("first-bug");
  expect(await user.code()).toBe(FIXED);
});

test("on a phone a verdict comes into view, and a witness waits to be asked for", async () => {
  const user = await playground("", PHONE);
  await user.press("spec.ts");
  await user.type(`import { reachable, rings, spec } from "ringleader";
    import automaton from "./automaton.ts";
    const properties = [reachable("a leader", ({ outputs }) => outputs[0].status === "leader")];
    export default spec({ name: "mine", automaton, scope: rings({ maxNodes: 2 }), properties });`);
  expect(await user.judge()).toBe("holds");
  expect((await user.page.locator("#outcome").boundingBox()).y).toBeLessThan(PHONE.viewport.height - 40);
  await user.press("Show the run");
  await expect.poll(() => user.viewer.locator("#verdict").textContent()).toContain("Reached: a leader");
});
