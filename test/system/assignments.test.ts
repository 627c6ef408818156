import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bundledAssignments, loadAssignment } from "../../src/platform/load-assignment.ts";
import { readSources } from "../../src/platform/sandbox/read-sources.ts";
import { EXPECTED, HOPELESS, SLIPS } from "../apps/course/expected.js";
import { MARKED, RIGHT, WRONG } from "../apps/course/protocol-variants.js";
import { gradeAll, outcomeOf, submitted } from "../apps/course/support.ts";
import { LOCAL_TRICKS } from "../apps/course/variants.js";
import { ROOT } from "../support/cli.ts";
import { representatives } from "../support/size.ts";

// submissions.test.ts grades all but the large ones on small scopes. The quick size has one or two of each kind here.
const SUBMISSIONS = representatives(
  Object.entries(EXPECTED).flatMap(([name, rows]) => rows.map((row) => ({ ...row, name }))),
  ({ name, file }) => `${name}/${file}`,
  [
    "lcr/compares-as-text.ts",
    "lcr/hopeless.ts",
    "lcr/decides-early.ts",
    "hs/lcr-backwards.ts",
    "async-lcr/forwards-everything.ts",
    "floodmax/hopeless.ts",
    "yoyo/drops-early-values.ts",
  ],
);
const some = (rows, ...names) => representatives(rows, ([name, what]) => `${name}: ${what}`, names);
const SOME_TRICKS = some(
  LOCAL_TRICKS,
  "lcr: the largest within two hops",
  "yoyo: uid 1 as the leader",
  "echo: a count of the neighbours",
);
const SOME_RIGHT = some(RIGHT, "floodset: only news", "ricart-agrawala: tickets that leap");
const SOME_WRONG = some(
  WRONG,
  "echo: a depth-first search",
  "floodset: two rounds",
  "ricart-agrawala: ties that wait",
  "raft: a forgotten vote",
);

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

  test.for(SUBMISSIONS.filter((row) => row.name === name))(
    "$file is $status",
    async ({ file, status, score, violated, flagged = false }) => {
      const grade = await graded(submitted(`${name}/${file}`));
      expect(outcomeOf(grade)).toMatchObject({ status, violated });
      expect(grade.flagged).toBe(flagged);
      expect(grade.score === 100).toBe(status === "passed");
      if (HOPELESS[name]?.includes(file) || score === 0) expect(grade.score).toBeLessThanOrEqual(40);
      if (SLIPS[name]?.includes(file)) expect(grade.score).toBeGreaterThanOrEqual(40 + 25);
    },
  );

  test.for(SOME_TRICKS.filter((row) => row[0] === name))("%s by %s is a local trick", async ([, , text]) => {
    const { status, score } = await graded(text);
    expect(status).toBe("failed");
    expect(score).toBeLessThanOrEqual(40);
  });

  test.for(SOME_RIGHT.filter((row) => row[0] === name))("%s with %s passes", async ([, , text]) => {
    expect(await graded(text)).toMatchObject({ status: "passed", score: 100, flagged: false });
  });

  test.for(MARKED.filter((row) => row[0] === name))(
    "%s with %s is marked fairly",
    async ([, , text, [least, most]]) => {
      const { score } = await graded(text);
      expect(score).toBeGreaterThanOrEqual(least);
      expect(score).toBeLessThanOrEqual(most);
    },
  );

  test.for(SOME_WRONG.filter((row) => row[0] === name))("%s with %s fails", async ([, , text, property]) => {
    const grade = await graded(text);
    expect(outcomeOf(grade).violated).toContain(property);
    expect(grade.score).toBeLessThan(100);
  });
});
