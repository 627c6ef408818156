import { expect, test } from "vitest";
import { gradeAll, outcomeOf, smaller, submitted } from "../apps/course/support.ts";
import { lcrFile } from "../support/files.ts";

const PASSED = { status: "passed", score: 100, violated: [] };

/** The same submission, with a state that makes every call dear. */
const padded = (text, characters) => text.replace('status: "unknown"', `pad: "x".repeat(${characters}), $&`);
const textOf = (name) => submitted(`lcr/${name}`).files[name];

test.each([{ search: 1 }, { states: 1 }])(
  "with %j, sampling passes the right and fails the wrong",
  async (budgets) => {
    const loaded = await smaller("async-lcr", 8, { runs: 6, ...budgets });
    const [right, wrong] = await gradeAll(
      loaded,
      ["async-lcr/arrival-map.ts", "async-lcr/forwards-everything.ts"].map(submitted),
    );
    expect(outcomeOf(right)).toEqual(PASSED);
    expect(right.properties[1]).toMatchObject({
      verdict: "sampled",
      message: expect.stringContaining("the rest was sampled"),
    });
    expect(wrong.score).toBe(80);
  },
);

test("a dear state gets a second try", async () => {
  const loaded = await smaller("lcr", 8, { search: 200, sampling: 2000, runs: 6 });
  const [right, wrong] = await gradeAll(loaded, [
    padded(lcrFile(), 2000),
    padded(textOf("any-larger-elects.ts"), 2000),
  ]);
  expect(right).toMatchObject({ status: "passed", score: 100, flagged: false });
  expect(wrong.score).toBe(45);
});

test("a grade that needs the last try is flagged, and one too dear for that is neither passed nor failed", async () => {
  const loaded = await smaller("lcr", 8, { search: 200, sampling: 400, runs: 6 });
  const [right, untried] = await gradeAll(loaded, [
    padded(lcrFile(), 3000),
    padded(textOf("forwards-everything.ts"), 60_000),
  ]);
  expect(right).toMatchObject({ status: "passed", score: 100, flagged: true });
  expect(right.message).toContain("only small networks were tried");
  expect(untried).toMatchObject({ status: "inconclusive", score: 0, flagged: true });
});

test("a stress run is not cut short on its way to breaking a message bound", async () => {
  // 400 messages where 230 are allowed, at some 5 steps each. Three nodes keep to the bound.
  const loaded = await smaller("lcr", 3, { sampling: 600 }, { stressNodes: [20] });
  const [grade] = await gradeAll(loaded, [submitted("lcr/forwards-everything.ts")]);
  expect(outcomeOf(grade)).toEqual({
    status: "failed",
    score: 80,
    violated: ["at most n(n+1)/2 + n messages"],
  });
});
