// The same table runs against the real assignments in assignments.test.ts.
import { beforeAll, describe, expect, test } from "vitest";
import { EXPECTED } from "../apps/course/expected.js";
import { submissionsTo } from "../apps/course/submissions.js";
import { gradeAll, outcomeOf, smaller, submitted } from "../apps/course/support.ts";

describe.each(Object.keys(EXPECTED))("%s", (name) => {
  const rows = EXPECTED[name].filter(({ large }) => !large);
  let grades = [];
  beforeAll(async () => {
    grades = await gradeAll(
      await smaller(name, 3),
      rows.map(({ file }) => submitted(`${name}/${file}`)),
    );
  });

  test.each(rows)("$file is $status with $score", (row) => {
    const { status, score, violated } = row;
    expect(outcomeOf(grades[rows.indexOf(row)])).toEqual({ status, score, violated });
  });

  test("every submission is in the table", () => {
    expect(EXPECTED[name].map(({ file }) => file).toSorted()).toEqual(submissionsTo(name).toSorted());
  });
});
