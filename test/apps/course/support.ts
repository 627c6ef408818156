import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { gradeClass } from "../../../src/apps/course/marking/grade-class.ts";
import { loadAssignment } from "../../../src/platform/load-assignment.ts";
import * as pools from "../../../src/platform/pool.ts";
import { readSources } from "../../../src/platform/sandbox/read-sources.ts";
import { ROOT } from "../../support/cli.ts";
import { submissionFile } from "./submissions.js";

/**
 * A bundled assignment with a smaller scope, a few random runs of that size, and no stress runs or probing. Each
 * property earns all of its points or none, as in an assignment that says nothing else.
 */
export async function smaller(name, maxNodes, budgets = {}, fields = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ringleader-"));
  const text = `import bundled from ${JSON.stringify(join(ROOT, "specs", name, "assignment.ts"))};
    export default {
      ...bundled,
      scope: { ...bundled.scope, maxNodes: ${maxNodes} },
      randomNodes: ${maxNodes},
      stressNodes: [],
      needsJob: [],
      partial: {},
      budgets: { ...bundled.budgets, runs: 2, probing: 1, ...${JSON.stringify(budgets)} },
      ...${JSON.stringify(fields)},
    };`;
  try {
    writeFileSync(join(folder, "assignment.ts"), text);
    return await loadAssignment(join(folder, "assignment.ts"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const submitted = (path) => readSources(submissionFile(path));

/** Each submission is its sources, or the text of one file, mine.ts. One thread grades them in order. */
export function gradeAll(loaded, submissions, options = {}) {
  const sourcesOf = (each) =>
    typeof each === "string" ? { entry: "mine.ts", files: { "mine.ts": each } } : each;
  const all = submissions.map((each, id) => ({ id: String(id), sources: sourcesOf(each) }));
  const grading = () => gradeClass(loaded, all, { workers: 1, ...options });
  return Object.keys(options).length > 0 ? grading() : onKeptThread(grading);
}

let kept: ReturnType<typeof pools.startPool>;

/** Starting a thread and warming it up takes longer than most of these grades, so one lasts from test to test. */
async function onKeptThread(grading) {
  const { startPool } = pools;
  const spy = vi.spyOn(pools, "startPool").mockImplementation((...args) => {
    kept ??= Object.assign(startPool(...args), {
      destroy: async () => void kept.removeAllListeners("message"),
    });
    return kept;
  });
  try {
    return await grading();
  } finally {
    spy.mockRestore();
  }
}

export function outcomeOf({ status, score, properties }) {
  const violated = properties.filter(({ verdict }) => verdict === "violated").map(({ name }) => name);
  return { status, score, violated };
}
