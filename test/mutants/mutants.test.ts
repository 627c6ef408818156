import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { check } from "ringleader";
import { describe, expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { sized } from "../support/size.ts";
import { MUTANTS } from "./index.js";

const foldersIn = (path) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));

describe.each(foldersIn(join(ROOT, "specs")))("%s", async (name) => {
  const { default: spec } = await import(join(ROOT, "specs", name, "spec.ts"));
  const mutants = MUTANTS.filter((mutant) => mutant.spec === name);

  test("every property has a mutant", () => {
    const caught = mutants.flatMap(({ properties }) => properties);
    const names = [...spec.properties, ...spec.proof]
      .filter(({ expectedFalse }) => !expectedFalse)
      .map((property) => property.name);
    expect(names.filter((property) => !caught.includes(property))).toEqual([]);
  });

  for (const { file, properties, nodes, relabelled } of mutants) {
    const together = sized(
      [properties],
      properties.map((property) => [property]),
    );
    test.for(together)(`${basename(file, ".ts")} breaks %j`, async (names) => {
      const { default: automaton } = await import(file);
      // The `automaton` option would leave the proof's properties out.
      const result = await check(
        { ...spec, automaton },
        { properties: names, keepGoing: names.length > 1, workers: 1 },
      );
      for (const name of names)
        expect(
          result.properties.find((property) => property.name === name),
          name,
        ).toMatchObject({ verdict: "violated", ...(nodes && { counterexample: { nodes, relabelled } }) });
    });
  }
});

test("every mutant's file is listed", () => {
  const here = join(ROOT, "test/mutants");
  const files = foldersIn(here).flatMap((folder) =>
    readdirSync(join(here, folder)).map((file) => join(here, folder, file)),
  );
  expect(new Set(MUTANTS.map(({ file }) => file))).toEqual(new Set(files));
});
