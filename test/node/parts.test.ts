import { expect, test } from "vitest";
import { partsOf } from "../../src/node/parts.ts";

const entries = Array.from({ length: 10_000 }, (_, i) => [i, i]);

test.each([
  ["an array", entries.flat(), (table) => table.push(0)],
  ["a typed array", new Uint8Array(10_000), (table) => table.fill(1, 0, 1)],
  ["a Map", new Map(entries), (table) => table.set(-1, 0)],
  ["a Set", new Set(entries.flat()), (table) => table.add(-1)],
])("only the size and the first entries of %s are listed", (_, table, change) => {
  const before = partsOf(table, 100);
  expect(before.length).toBeLessThan(400);
  change(table);
  expect(partsOf(table, 100).slice(1)).not.toEqual(before.slice(1));
});
