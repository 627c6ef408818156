import { describe, expect, test } from "vitest";
import { Random } from "../../src/model/base/random.ts";
import { gradeAll } from "../apps/course/support.ts";
import { expectIndependent, FAULTS, NAMES, pairs, submission, task } from "../support/mutations.ts";

const budgets = { runs: 4, sampling: 4000, probing: 2000 };

describe.each(["synchronous", "asynchronous"])("%s", { timeout: 900_000 }, (kind) => {
  test.each([0, 1, 2])("pairs of faults, with %i properties hidden", async (count) => {
    const hidden = new Random(count).shuffled(NAMES).slice(0, count);
    const planted = pairs(kind.length).filter((_, place) => place % 3 === count);
    await expectIndependent(kind, planted, hidden, budgets);
  });

  test("a property has the mark that it would have by itself", async () => {
    const faults = Object.keys(FAULTS).filter((fault) => fault !== "throwsAlone");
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
