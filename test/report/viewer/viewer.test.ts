import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { run, spec, terminates } from "ringleader";
import { expect, test } from "vitest";
import { range } from "../../../src/model/base/arrays.ts";
import { parseGraph } from "../../../src/model/network/notation.ts";
import { hintsFor } from "../../../src/report/viewer/hints.ts";
import { layOut } from "../../../src/report/viewer/layout.ts";
import { brief, caption } from "../../../src/report/viewer/wording.ts";
import { inBuild } from "../../support/build.ts";
import { folderWith, ROOT } from "../../support/cli.ts";
import { viewerPage } from "../../support/page.ts";
import { greeter, sparseGraph, twoLeaders } from "../../support/stories.ts";

test("the build, in another process and folder, gives the same bytes as the source", async () => {
  const { story } = await run("yoyo", { graph: sparseGraph(12), seed: 1 });
  const folder = folderWith({
    "make.mjs": `import { viewerPage } from "${pathToFileURL(inBuild("report/viewer/page.js"))}";
      import { viewerAssets } from "${pathToFileURL(inBuild("platform/viewer-assets.js"))}";
      process.stdout.write(viewerPage(${JSON.stringify(story)}, { title: "same" }, viewerAssets()));`,
  });
  const page = viewerPage(story, { title: "same" });
  expect(execFileSync(process.execPath, ["make.mjs"], { cwd: folder, encoding: "utf8" })).toBe(page);
  expect(page).not.toContain(ROOT);
  expect(page).toMatch(/content="default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+';/);
});

test("a step costs no more bytes on a larger network", async () => {
  const bytesPerStep = async (n) => {
    const { story } = await run("async-lcr", {
      ring: range(n)
        .map((node) => n - node)
        .join(),
    });
    const start = { ...story, steps: story.steps.slice(0, 1) };
    return (
      (viewerPage(story, { title: "" }).length - viewerPage(start, { title: "" }).length) / story.steps.length
    );
  };
  expect(await bytesPerStep(60)).toBeLessThan(1.2 * (await bytesPerStep(20)));
});

test.each([
  ["a path", "1-2-3"],
  [
    "a star",
    range(30)
      .map((leaf) => `100-${leaf}`)
      .join(" "),
  ],
  [
    "a clique",
    range(30)
      .flatMap((a) => range(a).map((b) => `${a}-${b}`))
      .join(" "),
  ],
  ["a digraph", "1>2>3>1 2>1"],
  ["400 nodes", sparseGraph(400)],
])("%s gets a place for each node", (_, graph) => {
  const { wiring, n } = parseGraph(graph);
  const places = layOut(wiring);
  expect(places.flat().every(Number.isFinite)).toBe(true);
  expect(new Set(places.map(String)).size).toBe(n);
});

test.each([
  [7, "needs an object"],
  [{ colour: "red" }, 'no option "colour"'],
  [{ shape: "star" }, 'not "star"'],
  [{ guilty: 1 }, "guilty must be one of"],
  [{ label: 3 }, "a label must be a string"],
  [{ legend: {} }, "a legend must be a string"],
  [{ links: "in" }, "links must be a list"],
  [{ links: ["up"] }, 'not "up"'],
  [{ links: ["in", "in"] }, "longer than the node has ports"],
  [Promise.resolve({}), "cannot be async"],
])("hints of %o are refused", async (junk, cause) => {
  expect(hintsFor(await twoLeaders(), { draw: () => junk })).toMatchObject({
    steps: [],
    problem: expect.stringContaining(cause),
  });
});

test("a list's hints are merged, and editing what it is given harms nothing", async () => {
  const draws = [
    ({ state }) => {
      state.status = "edited";
      return { shape: "square", label: "first" };
    },
    () => undefined,
    ({ state }) => ({ shape: undefined, label: state.status }),
  ];
  expect(hintsFor(await twoLeaders(), { draw: draws }).steps[0].get(0)).toEqual({
    shape: "square",
    label: "unknown",
  });
});

test("a spec refuses a draw that is no function", () => {
  const base = { name: "x", automaton: greeter, properties: [terminates()] };
  expect(() => spec({ ...base, draw: { shape: "square" } })).toThrow("draw must be a function");
});

test("short forms keep values apart", () => {
  const messages = [
    { kind: "out", hops: 1, uid: 2 },
    { kind: "vote", prune: false, yes: true },
    "1",
    1,
    "null",
    {},
  ];
  expect(messages.map(brief)).toEqual(["out hops=1 uid=2", "vote ¬prune yes", '"1"', "1", '"null"', "{}"]);
  expect(brief({ kind: "store", copy: { value: "new", version: 1 } })).toBe("store (new 1)");
  expect(caption({ status: "leader", maxUid: 3 })).toEqual(["leader", "maxUid: 3"]);
});

test("only a huge value is cut", () => {
  const fields = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`field${i}`, 1000 + i]));
  expect(caption(fields(8))).toHaveLength(8);
  expect(brief(fields(8))).toMatch(/ field7=1007$/);
  expect(caption(fields(1000)).slice(11)).toEqual(["…"]);
  expect(brief(fields(1000))).toMatch(/^.{200}…$/);
});
