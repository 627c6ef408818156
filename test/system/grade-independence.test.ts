import { describe, expect, test } from "vitest";
import { Random } from "../../src/model/base/random.ts";
import { gradeAll } from "../apps/course/support.ts";
import { expectIndependent, FAULTS, NAMES, pairs, submission, task } from "../support/mutations.ts";
import { inFull, sized } from "../support/size.ts";

const budgets = { runs: 4, sampling: 4000, probing: 2000 };

test("a second fault saves no marks, and a student sees what the kit shows", async () => {
  const planted = [["forgets", "chatty"], ["throwsAlone"]];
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

describe.each([...inFull("synchronous"), "asynchronous"])("%s", { timeout: 900_000 }, (kind) => {
  test.each([...inFull(0, 2), 1])("pairs of faults, with %i properties hidden", async (count) => {
    const hidden = new Random(count).shuffled(NAMES).slice(0, count);
    const planted = pairs(kind.length).filter((_, place) => place % 3 === count);
    await expectIndependent(kind, sized([["tires", "loops"]], planted), hidden, budgets);
  });

  test("a property has the mark that it would have by itself", async () => {
    const faults = sized(
      ["forgets", "loops"],
      Object.keys(FAULTS).filter((fault) => fault !== "throwsAlone"),
    );
    const texts = faults.map((fault) => submission(kind, [fault]));
    const names = NAMES.filter((name) => name !== "alone");
    const together = await gradeAll(await task(kind, { names, budgets }), texts);
    for (const [place, name] of names.entries()) {
      const apart = await gradeAll(await task(kind, { names: [name], budgets }), texts);
      const scores = (grades, at) =>
        grades.map(({ properties }, i) => `${faults[i]}: ${properties[at].score}`);
      expect(scores(together, place), name).toEqual(scores(apart, 0));
    }
  });
});
