import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { LimitReached } from "../../../model/base/errors.ts";
import type { LoadedAssignment } from "../../../platform/load-assignment.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import type { Findings } from "./evidence.ts";
import { type Grade, type Submission, UNREACHED } from "./grade.ts";
import { SandboxPool, type Watchdog } from "./sandbox-pool.ts";
import { gradeFrom, ungraded } from "./scoring.ts";

interface ClassOptions<Each> {
  /** The most threads to use: all cores by default. */
  readonly workers?: number;
  /** Called as each grade is ready, in any order. If it throws, the work ends. */
  readonly onGrade?: (grade: Grade, submission: Each) => void;
  /** Called with each submission's first visible failure, before its grade is ready. */
  readonly onFailure?: (message: string, id: string) => void;
  /** Aborting it ends the work. Those not yet graded come back as inconclusive, without a call of `onGrade`. */
  readonly signal?: AbortSignal;
  readonly watchdog?: Watchdog;
  /** Code whose findings are in the cache is scored without being run. */
  readonly cache?: {
    findings(sources: Sources): Findings | undefined;
    keepFindings(sources: Sources, findings: Findings): void;
  };
}

/** The grades, in the order given. */
export async function gradeClass<Each extends Submission>(
  { assignment, code }: LoadedAssignment,
  submissions: readonly Each[],
  { workers = availableParallelism(), onGrade, onFailure, signal, watchdog, cache }: ClassOptions<Each> = {},
): Promise<Grade[]> {
  const threads = Math.max(1, Math.min(workers, submissions.length));
  let pool: SandboxPool | undefined;
  let isStopped = signal?.aborted ?? false;
  // Closing the pool fails the tasks under way, and that failure must not be recorded as their grade.
  const stop = () => {
    isStopped = true;
    return pool?.close();
  };
  signal?.addEventListener("abort", stop, { once: true });

  async function gradeOne({ id, sources, problem }: Submission): Promise<Grade> {
    if (sources === undefined) return ungraded(assignment, id, "invalid", problem ?? "there is no code");
    const known = cache?.findings(sources);
    // Waiting for a turn of the event loop lets Ctrl-C and the heartbeat of the folder's lock through.
    if (known) return gradeFrom(assignment, id, await setImmediate(known));
    try {
      pool ??= new SandboxPool(threads, watchdog, onFailure);
      const findings = await pool.run("examine", code, sources, { id });
      cache?.keepFindings(sources, findings);
      return gradeFrom(assignment, id, findings);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      const message = `It needs the instructor's attention: ${error.message}`;
      return ungraded(assignment, id, "inconclusive", message);
    }
  }

  const grades = submissions.map(({ id }) => ungraded(assignment, id, "inconclusive", UNREACHED));
  const queue = submissions.entries();
  const work = async () => {
    for (const [place, submission] of queue) {
      if (isStopped) return;
      const grade = await gradeOne(submission);
      if (isStopped) return;
      grades[place] = submission.flagged ? { ...grade, flagged: true } : grade;
      onGrade?.(grades[place], submission);
    }
  };
  await Promise.all(Array.from({ length: threads }, work)).finally(stop);
  return grades;
}
