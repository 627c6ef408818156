import type { Counterexample } from "../../../check/results.ts";
import type { Verdict } from "../../../model/verdict.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";

/** One student's work, read into memory. */
export interface Submission {
  /** Unique in the class. */
  readonly id: string;
  /** The code. It is absent where there is a `problem`. */
  readonly sources?: Sources;
  /** Why there is nothing to run: no code, several possible entry files, a file that is too large. */
  readonly problem?: string;
  /** The entry file, if it was read from the disk and not from a zip. */
  readonly file?: string;
  /** Which files to grade was in doubt, so its grade is flagged. */
  readonly flagged?: boolean;
}

export type Status = "passed" | "failed" | "invalid" | "inconclusive";

export interface GradedProperty {
  readonly name: string;
  readonly verdict: Verdict;
  readonly score: number;
  readonly maxScore: number;
  /** Students are to see nothing of it. */
  readonly hidden: boolean;
  /** What was found, and then the `reason`. */
  readonly message: string;
  /** Why it has this mark, where that is not simply all for holding or nothing for failing. */
  readonly reason?: string;
  readonly counterexample?: Counterexample;
}

export interface Grade {
  readonly id: string;
  readonly status: Status;
  readonly score: number;
  readonly maxScore: number;
  /** For the instructor. It may name a hidden property. */
  readonly message: string;
  /** The same for the student. It tells nothing about hidden properties. */
  readonly studentMessage: string;
  /** The status by the visible properties alone, where some are hidden. */
  readonly studentStatus?: Status;
  /** The assignment's properties, and then "no handler throws", which is worth nothing, if a handler did throw. */
  readonly properties: readonly GradedProperty[];
  /** What the code logged in the runs for the visible properties, up to a cap. */
  readonly log: string;
  /** The grade needs the instructor's eye: it is not the submission's fault alone. */
  readonly flagged: boolean;
}

export function pointsOf(properties: readonly GradedProperty[]): Pick<Grade, "score" | "maxScore"> {
  // The sum is rounded, so that 0.1 and 0.2 make 0.3.
  const sum = (field: "score" | "maxScore") =>
    Number(properties.reduce((total, each) => total + each[field], 0).toFixed(6));
  return { score: sum("score"), maxScore: sum("maxScore") };
}

/** The verdicts that earn a property its points. */
export const PASSING: readonly Verdict[] = ["holds", "sampled", "refuted"];

export const UNREACHED = "Grading was stopped before it got here.";

export const percent = (fraction: number) => `${Math.round(fraction * 100)}%`;
