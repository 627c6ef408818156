import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { LimitReached } from "../../../model/base/errors.ts";
import type { LoadedAssignment } from "../../../platform/load-assignment.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import type { Grade, Submission } from "./grade.ts";
import { SandboxPool, type Watchdog } from "./sandbox-pool.ts";
import { type Findings, gradeFrom, ungraded } from "./scoring.ts";

export interface FindingsCache {
  findings(sources: Sources): Findings | undefined;
  keepFindings(sources: Sources, packed: Uint8Array): void;
}

export interface ClassOptions {
  /** All cores by default. */
  readonly workers?: number;
  /** Called as each grade is ready, in any order. */
  readonly onGrade?: (grade: Grade, submission: Submission) => void | Promise<void>;
  /** Aborting it ends the work. Those not yet graded come back as inconclusive, without a call of `onGrade`. */
  readonly signal?: AbortSignal;
  readonly watchdog?: Watchdog;
  /** Code that it knows is scored without a search. */
  readonly cache?: FindingsCache;
  readonly onFailure?: (message: string, id: string) => void;
}

/** The grades, in the order given. */
export async function gradeClass(
  { assignment, code }: LoadedAssignment,
  submissions: readonly Submission[],
  options: ClassOptions = {},
): Promise<Grade[]> {
  const { workers = availableParallelism(), onGrade, signal, watchdog, cache } = options;
  const threads = Math.max(1, Math.min(workers, submissions.length));
  let pool: SandboxPool | undefined;
  signal?.addEventListener("abort", () => pool?.close(), { once: true });

  function startPool(): SandboxPool {
    const started = new SandboxPool(threads, watchdog);
    if (options.onFailure) started.onFailure(options.onFailure);
    return started;
  }

  async function gradeOne({ id, sources, problem }: Submission): Promise<Grade> {
    if (sources === undefined) return ungraded(assignment, id, "invalid", problem ?? "there is no code");
    const known = cache?.findings(sources);
    if (known) {
      // Lets Ctrl-C and the folder's heartbeat through.
      await setImmediate();
      return gradeFrom(assignment, id, known);
    }
    try {
      pool ??= startPool();
      const { grade, packed } = await pool.run("grade", code, sources, { id });
      if (packed) cache?.keepFindings(sources, packed);
      return grade;
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return ungraded(
        assignment,
        id,
        "inconclusive",
        `It needs the instructor's attention: ${error.message}`,
      );
    }
  }

  const grades = submissions.map(({ id }) =>
    ungraded(assignment, id, "inconclusive", "Grading was interrupted before it got here."),
  );
  const queue = submissions.entries();
  const work = async () => {
    for (const [place, submission] of queue) {
      if (signal?.aborted) return;
      const graded = await gradeOne(submission);
      if (signal?.aborted) return;
      const grade = submission.flagged ? { ...graded, flagged: true } : graded;
      grades[place] = grade;
      await onGrade?.(grade, submission);
    }
  };
  try {
    await Promise.all(Array.from({ length: threads }, work));
  } finally {
    await pool?.close();
  }
  return grades;
}
