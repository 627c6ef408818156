import { invariant } from "ringleader";
import { expect, test } from "vitest";
import { checked, inRounds } from "../../support/specs.ts";

test("maxUidWithin follows the links' direction, one hop at a time", async () => {
  // On the one-way ring 2 → 4 → 1 → 3, by node and then by hops.
  const expected = [
    [2, 3, 3, 4, 4],
    [4, 4, 4, 4, 4],
    [1, 4, 4, 4, 4],
    [3, 3, 4, 4, 4],
  ];
  const agrees = invariant("agrees", ({ network: { maxUidWithin } }) =>
    expected.every((row, node) =>
      [0, 1, 2, 3, Infinity].every((hops, i) => maxUidWithin(node, hops) === row[i]),
    ),
  );
  expect((await checked(inRounds(), [agrees], {}, { ring: "2,4,1,3" })).verdict).toBe("holds");
});
