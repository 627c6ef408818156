import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { bundledGallery, readFiles } from "../../../src/apps/playground/gallery.ts";
import { playgroundPage } from "../../../src/apps/playground/page.ts";
import { linkTo } from "../../../src/apps/playground/work-link.ts";
import { inBuild } from "../../support/build.ts";
import { folderWith, ROOT } from "../../support/cli.ts";
import { patched } from "../../support/patched.js";
import { IS_FULL } from "../../support/size.ts";
import { open } from "../browser.ts";

export const GALLERY = bundledGallery();
export const FIRST_BUG = readFileSync(join(ROOT, "examples/first-bug/automaton.ts"), "utf8");

let html: string;

/** Type checking is most of what a page costs, so most tests give its worker a script that does nothing. */
function withoutTypes(page) {
  const script = readFileSync(inBuild("apps/playground/assets/language.gz"), "base64");
  return patched(page, [script, gzipSync("").toString("base64")]);
}

/** Opens the playground from a file, offline. The test fails if it makes a request or logs anything. */
export async function playground(address = "", screen = {}, { checksTypes = IS_FULL } = {}) {
  html ??= playgroundPage({ gallery: GALLERY });
  return using((await open(checksTypes ? html : withoutTypes(html), address, screen)).page);
}

/** Another tab on the same page, which shares its storage. */
export async function secondTab({ page }) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return using(tab);
}

/** What a user does on the page. */
export function using(page) {
  const click = async (locator) => {
    // Until a change is drawn, the browser may send a click to the viewer's frame, which was there before.
    if (await locator.evaluate((each) => each.closest("dialog, .pane") !== null))
      return locator.press("Enter");
    await locator.scrollIntoViewIfNeeded();
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await locator.click();
  };
  const press = (name) => click(page.getByRole("button", { name, exact: true }));
  const settled = () => page.waitForSelector('#driving[aria-busy="false"]');
  return {
    page,
    press,
    settled,
    viewer: page.frameLocator("#viewer"),
    code: async () => (await page.locator(".cm-line").allTextContents()).join("\n"),
    moves: () => page.locator("#moves > li > button").allInnerTexts(),
    runs: () => page.locator("#runs li b").allTextContents(),
    /** Presses a button that asks, and gives this answer. */
    answer(name, text) {
      page.once("dialog", (dialog) => dialog.accept(text));
      return press(name);
    },
    async choose(name) {
      await page.click("#gallery");
      await click(
        page.locator("dialog section:not(#drafts) button", { has: page.getByText(name, { exact: true }) }),
      );
    },
    async type(text) {
      await page.focus(".cm-content");
      await page.keyboard.press("Control+a");
      await page.keyboard.insertText(text);
    },
    /** Presses Check, Fuzz or Grade, and gives the verdict. */
    async judge(job = "Check") {
      await press(job);
      return page.textContent("#outcome b");
    },
    async move(words) {
      await click(page.locator("#moves > li > button", { hasText: words }).first());
      await settled();
    },
    /** Opens files by a link, as a colleague would send them. */
    async follow(spec, automaton, settings = {}, root = ROOT) {
      const { files, pathOf } = readFiles([spec, automaton].filter(Boolean), root);
      const name = `${pathOf(automaton ?? spec)} ${JSON.stringify(settings)} ${pathOf(spec)}`.slice(0, 200);
      const graded = spec.endsWith("assignment.ts");
      const project = { name, files, spec: pathOf(spec), automaton: automaton && pathOf(automaton), graded };
      await page.evaluate((hash) => location.replace(hash), await linkTo({ project, settings, runs: [] }));
      await expect.poll(() => page.textContent("#gallery b")).toBe(name);
    },
    /** Gives the path of what is saved. */
    async save(what, dialog = "Save") {
      await press(dialog);
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        click(page.locator(`dialog button:has-text("${what}")`)),
      ]);
      const path = join(folderWith(), download.suggestedFilename());
      await download.saveAs(path);
      return path;
    },
    /** Gives the link, from its `#`. */
    async share() {
      await press("Share");
      await expect.poll(() => page.inputValue("#link")).toContain("#");
      const { hash } = new URL(await page.inputValue("#link"));
      await press("Close");
      return hash;
    },
    async openFiles(paths) {
      await press("Open");
      await page.setInputFiles("input[type=file]", paths);
    },
  };
}
