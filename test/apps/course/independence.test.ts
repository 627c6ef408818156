import { expect, test } from "vitest";
import { expectIndependent, pairs } from "../../support/mutations.ts";

test("a second fault saves no marks, and a student sees what the kit shows", async () => {
  const planted = [["forgets", "chatty"], ["throwsAlone"], ...pairs(1).slice(0, 1)];
  const [, thrower] = await expectIndependent("synchronous", planted, ["frugal", "alone"], {
    runs: 4,
    probing: 1000,
    sampling: 2000,
  });
  expect(thrower).toMatchObject({
    status: "failed",
    score: 3,
    studentStatus: "passed",
    message: expect.stringContaining("threw Error: alone"),
  });
});
