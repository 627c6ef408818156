// What a class costs the second time: as it was, and after a change of points.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXPECTED } from "../test/apps/course/expected.js";
import { here, megabytes, printTable, timed } from "./measure.js";

const CLASS = 100;
const ASSIGNMENT = "lcr";

/** The tests' right and wrong submissions in turn. A comment makes each one's code its own, so that all are searched. */
function writeClass(folder) {
  const from = here(`../test/apps/course/submissions/${ASSIGNMENT}`);
  const mix = EXPECTED[ASSIGNMENT].filter(
    ({ file }) => !/"\.\.?\//.test(readFileSync(join(from, file), "utf8")),
  );
  const roster = ["Student,ID,Section,Election (1)", "Points Possible,,,100"];
  mkdirSync(join(folder, "class"));
  const due = Array.from({ length: CLASS }, (_, i) => {
    const [{ file, status }, id] = [mix[i % mix.length], 1000 + i];
    const code = `${readFileSync(join(from, file), "utf8")}// ${id}\n`;
    writeFileSync(join(folder, `class/student${id}_${id}_${id + CLASS}_${file}`), code);
    roster.push(`Student ${id},${id},A,`);
    return status;
  });
  writeFileSync(join(folder, "roster.csv"), roster.join("\n"));
  return due;
}

export function regrading() {
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  try {
    cpSync(here("../specs"), join(folder, "specs"), { recursive: true });
    const file = join(folder, "specs", ASSIGNMENT, "assignment.ts");
    const due = writeClass(folder);
    const graded = (label, outOf) => {
      const command = ["grade", file, "class", "--roster", "roster.csv", "--json"];
      const run = timed(
        ["sh", "-c", '"$@" >/dev/null', "-", process.execPath, here("../dist/cli/main.js"), ...command],
        folder,
      );
      const { submissions } = JSON.parse(readFileSync(join(folder, "grades/grades.json"), "utf8"));
      // A wrong grade has measured nothing.
      if (!due.every((status, i) => submissions[i].status === status && submissions[i].maxScore === outOf))
        throw new Error(`${label}: the grades are not as expected\n${run.stderr}`);
      return [label, run.cpu.toFixed(1), run.wall.toFixed(1), megabytes(run)];
    };
    const rows = [graded("graded", 100), graded("graded again", 100)];
    const addTen = (_, before, worth) => before + (Number(worth) + 10);
    writeFileSync(file, readFileSync(file, "utf8").replace(/(points: \{\s*"[^"]*": )(\d+)/, addTen));
    printTable(`A mixed class of ${CLASS} for ${ASSIGNMENT}, with every report and upload.csv`, [
      ["", "CPU s", "wall s", "peak MB"],
      ...rows,
      graded("with other points", 110),
    ]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
