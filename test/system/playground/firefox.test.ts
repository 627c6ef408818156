import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { bundledGallery } from "../../../src/apps/playground/gallery.ts";
import { playgroundPage } from "../../../src/apps/playground/page.ts";
import { folderWith } from "../../support/cli.ts";
import { KEYS, openInFirefox } from "../firefox.ts";

test("in Firefox, the page opens from the disk, and edits, checks, drives and reloads", async () => {
  const folder = folderWith({ "playground.html": playgroundPage({ gallery: bundledGallery() }) });
  const { click, reload, texts, textsInFrame, type } = await openInFirefox(
    pathToFileURL(join(folder, "playground.html")).href,
  );
  const inViewer = (selector) => textsInFrame("#viewer", selector);
  const settled = () => expect.poll(() => texts('#driving[aria-busy="false"]')).toHaveLength(1);

  await click("#check");
  await expect.poll(() => texts("#outcome b")).toEqual(["violated"]);
  await expect.poll(() => inViewer("#network .node:has(.guilty) .uid")).toEqual(["1", "2"]);

  await click("#tabs button", "automaton.ts");
  await click(".cm-line", "seen >= node.uid");
  await type(`${KEYS.home}${KEYS.right.repeat("if (seen ".length)}${KEYS.delete}==`);
  await click("#check");
  await expect.poll(() => texts("#outcome b")).toEqual(["holds"]);

  await click("#drive");
  for (const step of [1, 2]) {
    await settled();
    await click("#moves button", `Wake node ${step}`);
    await expect.poll(() => inViewer("#position")).toEqual([`event ${step} of ${step}`]);
    // Two clicks in one place could count as a double click, which takes one move only.
    await click("#tabs button", "Run");
  }
  await reload();
  await settled();
  await expect.poll(() => inViewer("#position")).toEqual(["event 2 of 2"]);
  expect(await texts(".cm-line")).toContain('    if (seen === node.uid) state.status = "leader";');
});
