import { join } from "node:path";
import { expect, test } from "vitest";
import { handoutText } from "../../../src/apps/kit/handout.ts";
import { kitFor } from "../../../src/apps/kit/kit.ts";
import { studentCopy } from "../../../src/apps/kit/student-copy.ts";
import { loadAssignment } from "../../../src/platform/load-assignment.ts";
import { folderWith } from "../../support/cli.ts";
import { COURSE } from "./course.js";

const load = (changes = {}) => loadAssignment(join(folderWith({ ...COURSE, ...changes }), "task.ts"));
const edited = (from, to) => ({ "task.ts": COURSE["task.ts"].replace(from, to) });

test("the students' copy has the visible rules and their helpers, and nothing else of the file", async () => {
  const { rules: text } = await studentCopy((await load()).code);
  expect(text).not.toMatch(/SECRET/i);
  const { assignment } = await loadAssignment(join(folderWith({ "copy.ts": text }), "copy.ts"));
  expect(assignment).toMatchObject({ points: { "all learn the largest": 7, terminates: 1 }, hidden: [] });
  expect(assignment.spec.properties).toHaveLength(2);
  const { predicate } = assignment.spec.properties[0].checks[0];
  const sees = (max) => predicate({ outputs: [{ max }], network: { uids: [2, 9, 4] } });
  expect([sees(9), sees(4)]).toEqual([true, false]);
});

test.each([
  [
    "a visible property that runs the reference",
    edited("outputs.every(", "automaton && outputs.every("),
    "uses the reference automaton",
  ],
  [
    "a hidden name in a visible property's data",
    edited("outputs.every(", "Object.values(NAMES).length > 0 && outputs.every("),
    "names the hidden property",
  ],
  ["an object that is not data", edited("new Map()", "new Intl.Collator()"), "cannot be copied"],
  [
    "a handout that names a hidden property",
    { "handout.md": "Also: the SECRET bound." },
    "largest.md names the hidden",
  ],
  [
    "a starter that imports the reference",
    { "starter.ts": 'export { default } from "./relay.ts";' },
    "It may hold a solution",
  ],
])("a kit is refused for %s", async (_, changes, message) => {
  await expect(kitFor(await load(changes))).rejects.toThrow(message);
});

test.each([
  [
    "floodset",
    ["`node.input`", "`[0, 1]`", "Up to 2 nodes in a run may crash", "followed to round 5", "--nodes 3"],
    "`node.diam`",
  ],
  ["raft", ["`recover(state, node)`", "may come back", "`node.sender`", "`optional: true`"], "horizon"],
  ["floodmax", ["`node.diam`", "No node fails", 'run floodmax --automaton mine.ts --graph "'], "`node.n`"],
  // Its horizon is 4n + 2.
  ["lcr", ["round 14 on `--ring 1,2,3`", "| at most one leader | 15 | 80% | the job |"], "crash"],
])("the handout of %s follows its spec", async (name, present, absent) => {
  const usage = { command: "ringleader", assignment: name, starter: "mine.ts" };
  const text = handoutText("# Title", (await loadAssignment(name)).assignment, usage);
  for (const part of present) expect(text).toContain(part);
  expect(text).not.toContain(absent);
});
