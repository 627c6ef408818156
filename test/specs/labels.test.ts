import { readdirSync } from "node:fs";
import { join } from "node:path";
import { run, terminates } from "ringleader";
import { expect, test } from "vitest";
import { drawMessage } from "../../specs/yoyo/draw.ts";
import { isSpec } from "../../src/model/spec.ts";
import { buildViewModel } from "../../src/report/viewer/build-view-model.ts";
import { ROOT } from "../support/cli.ts";

/** The variants in a folder take their labels from its spec. */
const files = ["specs", "examples"]
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((file) => `${top}/${file}`))
  .filter((file) => /\b(spec|pruning)\.ts$/.test(file));
const modules = await Promise.all(
  files.map(async (file) => [file, (await import(join(ROOT, file))).default]),
);
/** A machine that draws no network is a table of its fields, and has no labels. */
const drawn = modules.filter(([, spec]) => isSpec(spec) && (spec.draw || spec.automaton.kind !== "machine"));

test("the specs are found", () => expect(drawn.length).toBeGreaterThan(40));

test.each(drawn)("%s has short labels in words", async (_, spec) => {
  const nodes = spec.scope.cluster ? undefined : 4;
  const { story, message, draw, drawMessage } = await run(
    { ...spec, properties: [terminates()], proof: [] },
    { seed: 3, nodes },
  );
  expect(story, message).toBeDefined();
  const { heading, looks, messages, texts } = buildViewModel(story, { title: "", draw, drawMessage });
  const labels = [...looks.flatMap(({ caption }) => caption), ...messages.map(({ brief }) => texts[brief])];
  expect(heading.notes).toEqual([]);
  expect(story.kind === "machine" ? looks : messages).not.toEqual([]);
  expect(labels.filter((label) => label.length > 24 || /undefined|null|NaN|object|¬/.test(label))).toEqual(
    [],
  );
});

test("no two of Yo-Yo's votes read the same", () => {
  const votes = [true, false].flatMap((yes) => [false, true].map((prune) => ({ kind: "vote", yes, prune })));
  expect(votes.map(drawMessage)).toEqual(["YES", "YES+PRUNE", "NO", "NO+PRUNE"]);
});
