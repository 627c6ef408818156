// How soon the playground can be typed in, and how long its check takes beside the command's.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { here, ours, printTable } from "./measure.js";

const REPEATS = 3;
/** The time in which a user finds the spec in the gallery, and the page readies its compilers. */
const PAUSE_MILLISECONDS = 5000;

export async function playground() {
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  const file = join(folder, "playground.html");
  execFileSync(process.execPath, [here("../dist/cli/main.js"), "playground", "--out", file], { stdio: "ignore" });
  const executablePath = process.env.PATH.split(delimiter)
    .map((each) => join(each, "chromium"))
    .find(existsSync);
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  try {
    const rounds = [];
    for (let round = 0; round < REPEATS; round++)
      rounds.push([...(await inBrowser(browser, file)), ours("check", "lcr", "--workers", "1").wall]);
    const [ready, page, command] = rounds[0].map((_, i) => rounds.map((each) => each[i]).sort((a, b) => a - b)[REPEATS >> 1]);
    printTable("The playground, in wall seconds", [
      ["MB", "ready to type", "check lcr", "the command", "ratio"],
      [statSync(file).size / 1e6, ready, page, command, page / command].map((figure) => figure.toFixed(2)),
    ]);
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

/** Both by the page's own clock: from navigation to the first frame with the editor, and from the press to the verdict. */
async function inBrowser(browser, file) {
  const page = await browser.newPage({ offline: true });
  await page.addInitScript(() => {
    globalThis.shown = (selector) =>
      new Promise((done) => {
        const look = () => (document.querySelector(selector) ? done(performance.now()) : requestAnimationFrame(look));
        requestAnimationFrame(look);
      });
    if (top === self) globalThis.ready = shown(".cm-content");
  });
  await page.goto(pathToFileURL(file).href);
  const ready = await page.evaluate("ready");
  await page.click("#gallery");
  await page.locator("dialog b").getByText("lcr", { exact: true }).click();
  await page.waitForTimeout(PAUSE_MILLISECONDS);
  const checking = await page.evaluate(async () => {
    const start = performance.now();
    document.getElementById("check").click();
    return (await shown("#outcome")) - start;
  });
  if ((await page.textContent("#outcome b")) !== "holds") throw new Error(await page.textContent("#results"));
  await page.close();
  return [ready / 1000, checking / 1000];
}
