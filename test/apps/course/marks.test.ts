// Scoring is a function of the evidence, so most of these make the evidence by hand.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assignment, atEnd, invariant, rings, spec } from "ringleader";
import { describe, expect, onTestFinished, test } from "vitest";
import automaton from "../../../specs/lcr/automaton.ts";
import { creditFor } from "../../../src/apps/course/marking/scoring.ts";
import { screenLines, studentView } from "../../../src/apps/course/report/feedback.ts";
import { loadAssignment } from "../../../src/platform/load-assignment.ts";
import { ROOT } from "../../support/cli.ts";
import { gradeAll, smaller, submitted } from "./support.ts";
import { lcr } from "./variants.js";

const own = (fields) =>
  assignment({
    spec: spec({
      name: "own",
      automaton,
      scope: rings({ maxNodes: 2 }),
      properties: ["a", "b"].map((name) => invariant(name, () => true)),
    }),
    ...fields,
  });
const job = atEnd("it works", () => true);
const share = (right) => ({ right, tried: 40, cut: 0 });

describe("a property's credit", () => {
  test.each([
    ["holds", {}, ["a"], {}, 1],
    ["fails, with no partial marks", {}, [], { a: share(39) }, 0],
    ["requires one that fails", { requires: { a: "b" } }, ["a"], {}, 0],
    ["requires one that holds", { requires: { a: ["b"] } }, ["a", "b"], {}, 1],
    ["is right on three quarters", { partial: { a: 0.8 } }, [], { a: share(30) }, 0.6],
    ["needs a job done on a fifth", { job, needsJob: ["a"] }, ["a"], { "it works": share(8) }, 0],
    ["needs a job done on 35%", { job, needsJob: ["a"] }, ["a"], { "it works": share(14) }, 0.5],
    ["needs a job done on half", { job, needsJob: ["a"] }, ["a"], { "it works": share(20) }, 1],
    ["is beside a hidden flaw", { job, needsJob: ["a"], hidden: ["b"] }, ["a"], { "it works": share(0) }, 1],
  ])("where it %s", (_, fields, met, shares, fraction) => {
    expect(creditFor(own(fields), "a", new Set(met), shares).fraction).toBeCloseTo(fraction);
  });
});

test.each([
  [{ partial: { a: 1 } }, "below 1"],
  [{ partial: ["a"] }, "objects by property"],
  [{ requires: { a: "c" } }, 'no property "c"'],
  [{ requires: { a: "b" }, hidden: ["b"] }, 'cannot require the hidden "b"'],
  [{ needsJob: ["a"] }, "goes with a job"],
  [{ job: atEnd("a", () => true) }, "already taken"],
  [{ job: () => true }, "a job is a property"],
])("assignment() refuses %j", (fields, message) => {
  expect(() => own(fields)).toThrow(message);
});

describe("lcr", async () => {
  const { needsJob, partial } = (await loadAssignment("lcr")).assignment;
  const told: string[] = [];
  const [hopeless, slip, thrower, misspelt] = await gradeAll(
    await smaller("lcr", 3, {}, { needsJob, partial }),
    [
      submitted("lcr/hopeless.ts"),
      submitted("lcr/uid-zero-is-nothing.ts"),
      lcr({ before: "if (m === 0 && uid === 0) throw new Error('zero');" }),
      lcr({}).replace('"leader"', '"Leader"'),
    ],
    { onFailure: (message) => told.push(message) },
  );

  test("hopeless work keeps only what needs no job, and is told why", () => {
    expect(hopeless.score).toBe(5 + 10);
    expect(hopeless.properties[1].message).toContain(
      '"it elects the largest uid" on 0 of 12 sample networks',
    );
  });

  // Uid 0 is the largest only on a ring of one.
  test("a slip that no sample network shows costs a fifth of its property", () => {
    expect(slip).toMatchObject({ status: "failed", score: 100 - 40 / 5, flagged: false });
  });

  test("throwing on that network earns less than going on, and is flagged", () => {
    expect(thrower).toMatchObject({ status: "failed", score: 80, flagged: true });
  });

  test("each first failure is told once", () => {
    expect(told).toHaveLength(4);
    expect(told[2]).toContain("trans threw Error: zero");
  });

  test("a screen has the score, and tells a wrong status which are allowed", () => {
    const screen = { rows: 24, columns: 200, coloured: false };
    const lines = screenLines(studentView({ ...misspelt, origin: "", notes: [] }), "feedback.txt", screen);
    expect(lines.length).toBeLessThan(24);
    expect(lines.join("\n")).toMatch(
      /^3: failed, 0\/100.*"unknown", "leader" or "not-leader".*"Leader".*feedback\.txt$/s,
    );
  });
});

test("a run that loops counts for a liveness property, whether or not it breaks another", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, "task.ts"),
    `import { assignment, eventuallyAlways, spec } from "ringleader";
    import bundled from ${JSON.stringify(join(ROOT, "specs/async-lcr/spec.ts"))};
    const some = (name, test) => eventuallyAlways(name, ({ outputs }) => outputs.some(test));
    export default assignment({
      spec: spec({
        name: "live",
        automaton: bundled.automaton,
        scope: { ...bundled.scope, maxNodes: 2 },
        properties: [some("elects", ({ leads }) => leads), some("is clean", ({ dirty }) => !dirty)],
      }),
      partial: { elects: 0.5 },
      randomNodes: 5,
      budgets: { runs: 2, probing: 1 },
    });`,
  );
  // The largest uid goes round for ever. Only on the smallest rings does it fail to lead.
  const looping = (dirty) => `import { asynchronous } from "ringleader";
    export default asynchronous({
      start: () => ({ leads: false, dirty: ${dirty} }),
      wake: (_, { uid, send }) => send(0, uid),
      receive(s, m, _, { uid, send }) { if (m >= uid) send(0, m); s.leads ||= m === uid && uid > 1; },
      output: (s) => ({ ...s }),
    });`;
  const grades = await gradeAll(await loadAssignment(join(folder, "task.ts")), [false, true].map(looping));
  expect(grades.map(({ properties }) => properties[0].score)).toEqual([0.5, 0.5]);
});
