import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.ts";

/** Each folder, and under it those of its folders that have an order of their own. */
const LAYERS = [
  "model/base model/value model/network model",
  "usercode",
  "engine/systems engine/properties engine/search engine/runs engine/costs engine/strategies",
  "trace",
  "check/induction check/lower-bound check",
  "report",
  "platform platform/queue platform/sandbox",
  "apps/course/marking apps/course/intake apps/course/ledger apps/course/roster apps/course/report apps/course",
  "apps/playground apps/kit apps/commands apps/cli",
  "api",
].flatMap((line) => line.split(" "));

/** Every import under a folder. Relative ones are resolved from the root. */
function importsUnder(folder) {
  const files = readdirSync(ROOT + folder, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return files.flatMap((name) => {
    const file = posix.join(folder, name.replaceAll("\\", "/"));
    const found = readFileSync(ROOT + file, "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"\s]+)"/gm);
    return [...found].map(([, to]) => ({ file, to: to.startsWith(".") ? posix.join(file, "..", to) : to }));
  });
}

function layerOf(path) {
  const within = LAYERS.filter((layer) => path.startsWith(`src/${layer}/`));
  return LAYERS.indexOf(within.toSorted((a, b) => b.length - a.length)[0]);
}
const imports = importsUnder("src");

test("every file of src has its place in the order", () => {
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
});

test("a folder imports only from those before it", () => {
  const inside = imports.filter(({ to }) => /^(src|specs|test)\//.test(to));
  expect(inside).toContainEqual({ file: "src/apps/commands/check.ts", to: "src/check/sweep.ts" });
  expect(inside.filter(({ file, to }) => layerOf(to) < 0 || layerOf(to) > layerOf(file))).toEqual([]);
});

test("nothing up to the reports imports Node", () => {
  const portable = imports.filter(({ file }) => layerOf(file) <= LAYERS.indexOf("report"));
  expect(portable.filter(({ to }) => to.startsWith("node:"))).toEqual([]);
});

test("specs import only ringleader, ts-pattern and each other", () => {
  const outside = importsUnder("specs").filter(({ to }) => !to.startsWith("specs/"));
  expect(new Set(outside.map(({ to }) => to))).toEqual(new Set(["ringleader", "ts-pattern"]));
});

test("examples import only ringleader, ts-pattern and each other", () => {
  const outside = importsUnder("examples").filter(({ to }) => !to.startsWith("examples/"));
  expect(new Set(outside.map(({ to }) => to))).toEqual(new Set(["ringleader", "ts-pattern"]));
});

test("the build is found through inBuild, so no test can use a stale one", () => {
  const files = [...new Set(imports.map(({ file }) => file))];
  const direct = files.filter((file) => /PACKAGE_ROOT, ["`]dist/.test(readFileSync(ROOT + file, "utf8")));
  expect(direct).toEqual(["src/platform/package-root.ts"]);
});
