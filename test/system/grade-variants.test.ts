import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { pointsOf } from "../../src/apps/course/marking/grade.ts";
import { loadAssignment } from "../../src/platform/load-assignment.ts";
import { gradeAll } from "../apps/course/support.ts";
import { CORRECT, filteredLcr, lcr, STALLING, UNTRIED, WRONG } from "../apps/course/variants.js";
import { ROOT } from "../support/cli.ts";
import { inFull, representatives } from "../support/size.ts";

const graded = async (assignment, text) => (await gradeAll(await loadAssignment(assignment), [text]))[0];

/** An assignment with a bundled automaton as its reference, one bound, and no stress runs. */
function ownAssignment(reference, scope, bound) {
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const text = `import { assignment, maxMessages, rings, spec } from "ringleader";
    import automaton from ${JSON.stringify(join(ROOT, "specs", reference, "automaton.ts"))};
    const properties = [maxMessages("few messages", ${bound})];
    export default assignment({ spec: spec({ name: "own", automaton, scope: ${scope}, properties }), randomNodes: 6 });`;
  writeFileSync(join(folder, "own.ts"), text);
  return join(folder, "own.ts");
}

// grade-fairness.test.ts has the other kinds of fault, on small scopes.
const some = (rows, ...names) =>
  representatives(rows, ([assignment, what]) => `${assignment}: ${what}`, names);
const SOME_CORRECT = some(
  CORRECT,
  "lcr: a sparse array by uid",
  "lcr: a loop up to the uid",
  "lcr: a search of a passing sparse array",
  "lcr: a BigInt mask",
  "lcr: many harmless constants",
  "lcr: 1e9 as a sentinel",
  "async-lcr: recursion on the uid",
);
const SOME_WRONG = some(
  WRONG,
  "lcr: a sentinel among many constants",
  "lcr: uids as single floats",
  "lcr: giving up in round 100",
  "lcr: throwing at its sentinel",
  "lcr: looping at its sentinel",
  "floodmax: only 32 ports",
);

describe("variants", { timeout: 600_000 }, () => {
  test.each(SOME_CORRECT)("%s with %s passes", async (assignment, _, text) => {
    expect(await graded(assignment, text)).toMatchObject({ status: "passed", score: 100, flagged: false });
  });

  test.each(SOME_WRONG)("%s with %s fails", async (assignment, _, text, score) => {
    const grade = await graded(assignment, text);
    expect(grade.score).toBeLessThan(100);
    const held = grade.properties.filter(({ verdict }) => verdict === "holds" || verdict === "sampled");
    if (score !== undefined) expect(pointsOf(held).maxScore).toBe(score);
  });

  test.each(inFull(...UNTRIED))("%s with %s keeps its points, flagged", async (assignment, _, text) => {
    expect(await graded(assignment, text)).toMatchObject({ score: 100, flagged: true });
  });

  test.each(some(STALLING, "async-lcr: past 50 hops"))(
    "%s that stalls %s does not pass unflagged",
    async (assignment, _, text) => {
      const { score, flagged } = await graded(assignment, text);
      expect(score < 100 || flagged).toBe(true);
    },
  );

  test("an instructor's own bound is strained, with no stressNodes", async () => {
    const scope = "rings({ minNodes: 2, maxNodes: 4, twoWay: true })";
    const own = ownAssignment("hs", scope, "({ n }) => 8 * n * (1 + Math.log2(n))");
    expect(await graded(own, filteredLcr(1, 1))).toMatchObject({ status: "failed", score: 0 });
  });

  test("a bound that is meant for small networks only costs a correct submission nothing", async () => {
    const own = ownAssignment("lcr", "rings({ maxNodes: 4 })", "21");
    expect(await graded(own, lcr({ top: "const ROOM = 50;" }))).toMatchObject({ score: 1, flagged: false });
  });
});
