import { expect, test } from "vitest";
import { CORRECT, zipOf } from "../support/class.ts";
import { fromZip, outline } from "../support/intake.ts";

const STORED = { compress: false };

test("what is skipped counts towards no limit on entries", async () => {
  const modules = Array.from({ length: 21_000 }, (_, place) => [
    `node_modules/${place}/index.js`,
    "",
    STORED,
  ]);
  const own = await zipOf([["lcr.ts", CORRECT], ...modules]);
  expect(outline(await fromZip({ "s1.zip": own, "s2/lcr.ts": CORRECT }))).toEqual([
    "s1: lcr.ts",
    "s2: lcr.ts",
  ]);
});

test("nor towards one on bytes, in a class of thirty", async () => {
  const own = await zipOf([
    ["lcr.ts", CORRECT],
    ["node_modules/large.js", Buffer.alloc(35e6), STORED],
  ]);
  const names = Array.from({ length: 30 }, (_, place) => `s${place}`);
  const intake = await fromZip(names.map((name) => [`${name}.zip`, own, { compressionLevel: 1 }]));
  expect(outline(intake)).toEqual(names.map((name) => `${name}: lcr.ts`));
});
