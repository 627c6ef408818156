// The same table runs against the real assignments in test/system.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { EXPECTED } from "./expected.js";
import { gradeAll, outcomeOf, SUBMISSIONS, smaller, submitted } from "./support.ts";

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
    const files = readdirSync(join(SUBMISSIONS, name)).filter((file) => file !== "parts");
    expect(EXPECTED[name].map(({ file }) => file).toSorted()).toEqual(files.toSorted());
  });
});
