import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { GradesFolder } from "../../src/apps/course/grades-folder.ts";
import { readSubmissions } from "../../src/apps/course/intake/intake.ts";
import { FolderLock } from "../../src/apps/course/ledger/out-folder.ts";
import { pointsOf, UNREACHED } from "../../src/apps/course/marking/grade.ts";
import { loadAssignment } from "../../src/platform/load-assignment.ts";
import { CORRECT, zipOf } from "./class.ts";

/** Code to which `gradeInto` gives this score. */
export const worth = (score) => `${CORRECT}// worth ${score}\n`;

/** A zip with a folder for each name. */
export const classZip = (scores) =>
  zipOf(Object.entries(scores).map(([name, score]) => [`${name}/tiny.ts`, worth(score)]));

export function put(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/**
 * All that `grade` does with a folder, without the sandbox, which would take a second each time. With `stopAfter`,
 * it is interrupted after so many grades.
 */
export async function gradeInto(
  folder,
  paths,
  { assignment = "tiny.ts", stopAfter = Infinity, ...merge } = {},
) {
  const loaded = await loadAssignment(join(folder, assignment));
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(folder);
  // The names are settled before anything is awaited.
  const reading = readSubmissions(
    [paths].flat().map((path) => join(folder, path)),
    {},
    "tiny",
  );
  cwd.mockRestore();
  const intake = await reading;
  const gradeOf = ({ id, origin, late, notes, flagged = false }, score) => {
    const verdict = score === undefined ? "inconclusive" : "holds";
    const properties = Object.entries(loaded.assignment.points).map(([name, maxScore], place) => ({
      ...{ name, verdict, maxScore, hidden: false, message: "" },
      score: place === 0 ? (score ?? 0) : 0,
    }));
    const [status, message] = score === undefined ? ["inconclusive", UNREACHED] : ["passed", ""];
    return {
      id,
      status,
      ...pointsOf(properties),
      message,
      studentMessage: "",
      properties,
      log: "",
      flagged,
      origin,
      late,
      notes,
    };
  };
  const out = join(folder, "grades");
  const lock = await FolderLock.acquire(out);
  try {
    const reports = await GradesFolder.open(out, lock, loaded, { ...intake, ...merge }, (each) =>
      gradeOf(each),
    );
    for (const each of reports.submissions.slice(0, stopAfter)) {
      const score = Number(/worth (\d+)/.exec(each.sources?.files[each.sources.entry])?.[1] ?? 0);
      const isInvalid = !each.sources || each.sources.files[each.sources.entry].includes("invalid");
      reports.record({ ...gradeOf(each, score), ...(isInvalid && { status: "invalid" }) }, each, false);
    }
    const complete = stopAfter >= intake.submissions.length;
    return reports.finish({ ...intake, assignment: "tiny", complete, files: [] });
  } finally {
    lock.release();
  }
}

export const gradesIn = (folder, file = "grades.json") =>
  JSON.parse(readFileSync(join(folder, "grades", file), "utf8"));

/** Such as "s1=5 s2=3!", where the mark is a flag. */
export const scoresOf = ({ submissions }) =>
  submissions.map(({ id, score, flagged }) => `${id}=${score}${flagged ? "!" : ""}`).join(" ");
