import { check } from "ringleader";
import { expect, test } from "vitest";
import { gradeAll, smaller } from "../apps/course/support.ts";
import { folderWith } from "../support/cli.ts";
import { SCALE } from "../support/differential.ts";
import { spellings } from "../support/spellings.ts";

const STATUS = { holds: "passed", violated: "failed", error: "invalid" };

test("every spelling of a handler or a predicate gets the verdict of plain JavaScript", async () => {
  const all = spellings(Math.ceil(60 * SCALE), 1);
  expect(new Set(all.map(({ verdict }) => verdict)).size).toBe(3);
  for (const { files, asProperty, verdict } of all) {
    const folder = folderWith({ ...files, "spec.ts": asProperty });
    const results = [
      await check("lcr", { automaton: `${folder}/mine.ts`, nodes: 1 }),
      await check(`${folder}/spec.ts`),
    ];
    expect
      .soft(
        results.map((result) => result.verdict),
        Object.values(files).join("\n"),
      )
      .toEqual([verdict, verdict]);
  }
});

test("check without reduction and grade give it too", async () => {
  const all = spellings(Math.ceil(16 * SCALE), 2);
  const grades = await gradeAll(
    await smaller("lcr", 2),
    all.map(({ files }) => ({ entry: "mine.ts", files })),
  );
  for (const [i, { files, verdict }] of all.entries()) {
    const result = await check("lcr", {
      automaton: `${folderWith(files)}/mine.ts`,
      maxNodes: 2,
      reduction: false,
    });
    expect
      .soft([result.verdict, grades[i].status], Object.values(files).join("\n"))
      .toEqual([verdict, STATUS[verdict]]);
  }
});
