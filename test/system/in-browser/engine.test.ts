import { build } from "esbuild";
import { check, fuzz } from "ringleader";
import { expect, test } from "vitest";
import { viewerAssets } from "../../../src/platform/viewer-assets.ts";
import anyLargerElects from "../../mutants/async-lcr/any-larger-elects.ts";
import { ROOT } from "../../support/cli.ts";
import { open } from "../browser.ts";

test("check, fuzz, minimize, replay and the viewer run in Chromium, and agree with Node", async () => {
  const { outputFiles } = await build({
    entryPoints: [`${ROOT}test/system/in-browser/engine.ts`],
    alias: { ringleader: `${ROOT}src/model/api.ts` },
    platform: "browser",
    bundle: true,
    write: false,
  });
  const { page } = await open("<!doctype html><title>engine</title>");
  await page.addScriptTag({ content: outputFiles[0].text });
  const [maxNodes, sampling] = [4, { seed: 1, runs: 5, nodes: 12 }];
  const there = await page.evaluate((input) => globalThis.exercise(input), {
    maxNodes,
    sampling,
    assets: viewerAssets(),
  });

  const { verdict, sizes } = await check("async-lcr", { maxNodes });
  expect(there.checked).toMatchObject({ verdict, sizes });
  // There are (n - 1)! rings of n nodes.
  expect(there.checked.sizes.map(({ instances }) => instances)).toEqual([1, 1, 2, 6]);
  expect(there.lines[0]).toMatch(/^async-lcr: holds on one-way rings of 1 to 4 nodes/);
  const here = await fuzz("async-lcr", { ...sampling, automaton: anyLargerElects });
  expect(there.story).toEqual(
    here.properties.find(({ counterexample }) => counterexample).counterexample.story,
  );
  expect(there.replays).toEqual(["fails", "fixed"]);
  expect(await (await open(there.html)).page.textContent("#verdict")).toContain(there.story.failure.property);
});
