import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replay } from "ringleader";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { BUGS, QUICK, testProtocols } from "./protocols.ts";

testProtocols((folder) => QUICK.includes(folder));

const page = readFileSync(join(ROOT, "examples/README.md"), "utf8");
const linked = [...page.matchAll(/\(\.\.\/(counterexamples\/.+?\.json)\)/g)].map(([, file]) => file);
const read = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8"));

test.each([...Object.entries(BUGS), ["two-phase-commit/spec", "the living decide"]])(
  "the saved run of %s still fails",
  async (name, property) => {
    const before = process.cwd();
    process.chdir(ROOT);
    onTestFinished(() => process.chdir(before));
    const files = linked.filter((file) => read(file).spec.file === `examples/${name}.ts`);
    expect(files).toHaveLength(1);
    expect(await replay(files[0])).toMatchObject({ status: "fails", property });
  },
);

test("the page lists every example", () => {
  const folders = readdirSync(join(ROOT, "examples")).filter((name) => name !== "README.md");
  expect(folders.filter((folder) => !page.includes(`](${folder}/`))).toEqual([]);
});
