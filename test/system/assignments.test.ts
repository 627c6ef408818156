import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bundledAssignments, loadAssignment } from "../../src/node/load-assignment.ts";
import { readSources } from "../../src/sandbox/read-sources.ts";
import { EXPECTED } from "../grade/expected.js";
import { gradeAll, outcomeOf, submitted } from "../grade/support.ts";
import { ROOT } from "../support/cli.ts";

describe.each(bundledAssignments())("%s", { timeout: 600_000 }, (name) => {
  const graded = async (sources) => (await gradeAll(await loadAssignment(name), [sources]))[0];

  test("the reference passes, with the whole scope searched", async () => {
    const grade = await graded(readSources(join(ROOT, "specs", name, "automaton.ts")));
    expect(grade).toMatchObject({ status: "passed", score: 100, maxScore: 100, flagged: false });
    expect(grade.properties.filter(({ verdict }) => verdict !== "holds")).toEqual([]);
  });

  test("the starter loads, and earns nothing", async () => {
    const grade = await graded(readSources(join(ROOT, "specs", name, "starter.ts")));
    expect(grade).toMatchObject({ status: "failed", score: 0, flagged: false });
  });

  test.each(EXPECTED[name])(
    "$file is $status with $score",
    async ({ file, status, score, violated, flagged = false }) => {
      const grade = await graded(submitted(`${name}/${file}`));
      expect(outcomeOf(grade)).toEqual({ status, score, violated });
      expect(grade.flagged).toBe(flagged);
    },
  );
});
