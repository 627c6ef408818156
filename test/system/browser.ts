import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { folderWith } from "../support/cli.ts";
import { onPath } from "../support/on-path.ts";
import { viewerPage } from "../support/page.ts";

const OFFLINE = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };
export const TABLET = { viewport: { width: 1024, height: 768 }, hasTouch: true };

let browser: Browser;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: onPath("chromium"), args: OFFLINE });
});

afterAll(() => browser?.close());

/** Opens the story's page from a file. The test fails if the page makes a request or logs anything. */
export async function view(story, options = {}, address = "", screen = {}) {
  return open(viewerPage(story, { title: "test", ...options }), address, screen);
}

/** Opens a page that the test serves itself. */
export async function visit(url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(300_000);
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

export async function open(html, address = "", screen = {}) {
  const folder = folderWith({ "run.html": html });
  const url = pathToFileURL(join(folder, "run.html")).href;
  const context = await browser.newContext({
    viewport: { width: 1280, height: 720 },
    offline: true,
    ...screen,
  });
  context.setDefaultTimeout(300_000);
  const page = await context.newPage();
  const noise = [];
  const isOwn = (address) => address.startsWith(url) || /^(blob|data):/.test(address);
  context.on("request", (request) => isOwn(request.url()) || noise.push(request.url()));
  context.on("console", (message) => noise.push(message.text()));
  context.on("weberror", (thrown) => noise.push(thrown.error().message));
  onTestFinished(async () => {
    await context.close();
    expect(noise).toEqual([]);
  });
  await page.goto(url + address);
  // The page draws once more when it learns its panes' sizes.
  await page.evaluate(
    () =>
      new Promise((done) =>
        requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))),
      ),
  );
  return {
    page,
    texts: (selector) => page.locator(selector).allTextContents(),
    count: (selector) => page.locator(selector).count(),
    step: async () => Number(await page.inputValue("#slider")),
    seek: (step) => page.locator("#slider").fill(String(step)),
    /** The uids of the nodes whose mark has this class. */
    nodes: (mark) => page.locator(`#network .node:has(.mark.${mark}) .uid`).allTextContents(),
    /** These two give each as "from to". */
    ways: (selector) =>
      page
        .locator(`#network .message${selector}`)
        .evaluateAll((all) => all.map(({ dataset }) => dataset.way).sort()),
    links: (selector) =>
      page.locator(`#network .link${selector}`).evaluateAll((all) => all.map(({ dataset }) => dataset.link)),
  };
}
