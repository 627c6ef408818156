import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, ROOT, ringleader } from "../../support/cli.ts";

const NAMES = "async-lcr echo floodmax floodset hs lcr opt-floodmax raft ricart-agrawala yoyo".split(" ");

const read = (...path) => readFileSync(join(...path), "utf8");

test("list shows the assignments", async () => {
  const { assignments } = JSON.parse((await ringleader(["list", "--json"])).stdout);
  expect(assignments).toMatchObject(NAMES.map((name) => ({ name, maxScore: 100 })));
});

// `npm run typecheck` covers the starters where they lie.
test.each([
  ["floodmax", "`msgs(state, port, node)`", "| at most diam·\\|E\\| messages | 15 |"],
  ["yoyo", "`wake(state, node)`", "| the smallest uid leads | 15 |"],
])("init %s writes the starter, and a handout with the model and the points", async (name, model, points) => {
  const folder = folderWith();
  expect((await ringleader(["init", name, "--out", "work"], folder)).code).toBe(0);
  expect(read(folder, "work", `${name}.ts`)).toBe(read(ROOT, "specs", name, "starter.ts"));
  for (const part of ["## The algorithm", "## Pitfalls", model, points, `grade ${name} ${name}.ts`])
    expect(read(folder, "work", `${name}.md`)).toContain(part);
});

test.each(["lcr.ts", "lcr.md"])("init writes nothing where %s exists", async (name) => {
  const folder = folderWith({ [name]: "mine" });
  const { code, stderr } = await ringleader(["init", "lcr"], folder);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`${name} exists already`)]);
  expect(readdirSync(folder)).toEqual([name]);
  expect(read(folder, name)).toBe("mine");
});

test("the handout of an instructor's own assignment leaves out what is hidden", async () => {
  const folder = folderWith({
    "course/task.ts": `import lcr from ${JSON.stringify(join(ROOT, "specs/lcr/assignment.ts"))};
      export default { ...lcr, hidden: ["a decision is final"] };`,
    "course/starter.ts": "// Begin here.",
    "course/handout.md": "# Week 3\n",
  });
  await ringleader(["init", "course/task.ts"], folder);
  expect(read(folder, "lcr.md")).toMatch(/^# Week 3.*at most one leader.*hidden properties/s);
  expect(read(folder, "lcr.md")).not.toContain("a decision is final");
});

test("a starter never takes the name of its assignment's file", async () => {
  const folder = folderWith({
    "course/lcr.ts": `export { default } from ${JSON.stringify(join(ROOT, "specs/lcr/assignment.ts"))};`,
    "course/starter.ts": "// Begin here.",
    "course/handout.md": "# Week 3\n",
  });
  await ringleader(["init", "course/lcr.ts"], folder);
  expect(read(folder, "my-lcr.ts")).toBe("// Begin here.");
  expect(read(folder, "lcr.md")).toContain("grade lcr.ts my-lcr.ts");
});
