// The figures are TLC's, from specifications/YoYo/manifest.json in github.com/tlaplus/Examples.
import { check } from "ringleader";
import { expect, test } from "vitest";
import allGraphs from "../../examples/yoyo-phases/all-graphs.ts";
import noPruning from "../../examples/yoyo-phases/no-pruning.ts";
import pruning from "../../examples/yoyo-phases/pruning.ts";
import { inFull } from "../support/size.ts";

const graph = "1-2 1-5 3-4 3-5 4-5";

test.each([
  ["without pruning", noPruning, { graph }, 1, 60, 110],
  ["with pruning", pruning, { graph }, 1, 102, 157],
  ...inFull(["on every graph of 5 nodes", allGraphs, {}, 728, 26_731, 48_535]),
])("Yo-Yo %s has the published states", async (_, spec, where, starts, distinct, generated) => {
  const { verdict, sizes } = await check(spec, { ...where, reduction: false });
  const [{ states, transitions }] = sizes;
  // TLC counts a start state as generated, as well as each successor.
  expect([verdict, states, starts + transitions]).toEqual(["holds", distinct, generated]);
});
