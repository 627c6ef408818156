// What grading costs: each reference alone, and a class with the tests' mix of right and wrong submissions.
import { bundledAssignments } from "../dist/platform/load-assignment.js";
import { EXPECTED } from "../test/apps/course/expected.js";
import { submissionFile } from "../test/apps/course/submissions.js";
import { here, megabytes, printTable, timed } from "./measure.js";

const CLASS = 100;

/** One process grades them all, by assignment. Each row is the assignment, a file, and its due status. */
function graded(rows) {
  const run = timed([process.execPath, here("grade-files.js"), JSON.stringify(rows)]);
  // A wrong grade has measured nothing.
  if (run.stdout.trim() !== `${rows.length} as expected`) throw new Error(run.stdout + run.stderr);
  return [run.cpu.toFixed(1), run.wall.toFixed(1), megabytes(run)];
}

export function grading() {
  const names = Object.keys(EXPECTED);
  const reference = (name) => [name, here(`../specs/${name}/automaton.ts`), "passed"];
  const all = names.flatMap((name) => [
    reference(name),
    ...EXPECTED[name].map(({ file, status }) => [name, submissionFile(`${name}/${file}`), status]),
  ]);
  const mixed = Array.from({ length: CLASS }, (_, i) => all[Math.floor((i * all.length) / CLASS)]);
  printTable("Grading", [
    ["submissions", "CPU s", "wall s", "peak MB"],
    ...bundledAssignments().map((name) => [`${name}'s reference`, ...graded([reference(name)])]),
    [`a mixed class of ${CLASS}`, ...graded(mixed)],
  ]);
}
